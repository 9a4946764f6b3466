# Builds the course with the vendors' compilers, into build/.
#
#   make cuda NVCCFLAGS='-O2 -arch=sm_80'     make run-cuda
#   make hip HIPFLAGS='-O2 --offload-arch=gfx90a'     make run-hip
#
# With no GPU: make run-cuda NVCC='gpuport cc'

NVCC ?= nvcc
HIPCC ?= hipcc
NVCCFLAGS ?= -O2
HIPFLAGS ?= -O2
BUILD ?= build

cuda_programs := $(patsubst %.cu,$(BUILD)/%,$(sort $(wildcard cuda/*/*.cu)))
hip_programs := $(patsubst %.cpp,$(BUILD)/%,$(sort $(wildcard hip/*/*.cpp native-hip/*.cpp)))

.PHONY: cuda hip run-cuda run-hip clean
cuda: $(cuda_programs)
hip: $(hip_programs)

$(BUILD)/%: %.cu
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 $(NVCCFLAGS) $< -o $@

$(BUILD)/%: %.cpp
	@mkdir -p $(@D)
	$(HIPCC) -std=c++17 $(HIPFLAGS) $< -o $@

run-cuda: $(cuda_programs)
run-hip: $(hip_programs)
run-cuda run-hip:
	@for program in $^; do \
	  echo "== $$program"; \
	  (cd "$${program%/*}" && "./$${program##*/}") || exit 1; \
	done

clean:
	rm -f $(cuda_programs) $(hip_programs)
