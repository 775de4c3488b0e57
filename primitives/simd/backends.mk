# A kernel_KIND*.c is compiled once for each vector unit of its kind (units.h). A unit in
# ARM_UNITS is for AArch64, and any other with flags for x86-64. The exporter reads this file too,
# so it holds only plain assignments.
UNITS_aes := bitsliced aesni vaes256 vaes512 armv8
UNITS_lanes := generic avx2 avx512 neon
UNITS_words := $(UNITS_lanes) scalar bmi2
UNITS_shani := shani armsha
ARM_UNITS := armv8 neon armsha

FLAGS_bmi2 := -mbmi -mbmi2 -mavx2
FLAGS_avx2 := $(FLAGS_bmi2)
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl
FLAGS_aesni := $(FLAGS_avx2) -maes
FLAGS_vaes256 := $(FLAGS_aesni) -mvaes
FLAGS_vaes512 := $(FLAGS_avx512) -maes -mvaes
# clang would copy with 256-bit registers, after which SHA-NI is slow on Intel's cores.
FLAGS_shani := $(FLAGS_avx2) -msha -mprefer-vector-width=128
FLAGS_armv8 := -march=armv8-a+crypto
FLAGS_armsha := $(FLAGS_armv8)
