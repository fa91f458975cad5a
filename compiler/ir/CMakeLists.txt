find_package(cereal REQUIRED)

ferz_library(ferz_ir)
target_link_libraries(ferz_ir PRIVATE cereal::cereal)
