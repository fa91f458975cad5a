find_package(Eigen3 REQUIRED NO_MODULE)

ferz_library(ferz_train ferz_agents ferz_stats ferz_variant ferz_resume ferz_files)
target_link_libraries(ferz_train PRIVATE Eigen3::Eigen)
target_compile_options(ferz_train PRIVATE -O3)
target_compile_definitions(ferz_train PRIVATE EIGEN_NO_DEBUG)
