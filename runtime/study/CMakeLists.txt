find_package(Eigen3 REQUIRED NO_MODULE)

ferz_library(ferz_study ferz_search ferz_play ferz_resume ferz_stats ferz_variant)
target_link_libraries(ferz_study PRIVATE Eigen3::Eigen)
