ferz_library(ferz_passes ferz_ir)
# Planning is most of the time that it takes to refuse rules that are too large.
target_compile_options(ferz_passes PRIVATE -O2)
