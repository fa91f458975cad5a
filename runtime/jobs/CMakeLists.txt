ferz_library(ferz_jobs ferz_text Threads::Threads)
