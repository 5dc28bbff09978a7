# Short names for the usual jobs. The build itself is described in CMakeLists.txt.
BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON = /usr/bin/python3
BUILD_TARGET = cmake --build $(BUILD) --parallel $(JOBS) --target
COMPARE_KERNELS = $(PYTHON) bench/kernels/compare --weft $(BUILD)/weft --cpu x86-64-v3
MAKEFLAGS += --no-print-directory

# scripts/install-tools leaves here what Debian does not have.
export PATH := $(CURDIR)/build/tools/bin:$(PATH)

.PHONY: all install package demo hexagon-runtime check test test-adoption test-gpu prove fuzz fuzz-readers test-planted test-allocations coverage bench lint clean
.NOTPARALLEL:

all:
	@command -v cmake >/dev/null || scripts/install-tools build
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	$(BUILD_TARGET) all

# Into /usr/local, or PREFIX. DESTDIR is obeyed. Programs find a new library only after ldconfig.
install: all
	cmake --install $(BUILD) --strip $(if $(PREFIX),--prefix "$(abspath $(PREFIX))")
	$(if $(DESTDIR),,@test "$$(id -u)" != 0 || ldconfig)

package: tools-package all
	cd $(BUILD) && cpack

demo: all
	$(BUILD)/weft -O2 examples/primes.ll -o $(BUILD)/primes.o
	$(CC) $(BUILD)/primes.o -o $(BUILD)/primes
	$(BUILD)/primes

$(BUILD)/weft: all ;

# clang is only the front end here.
hexagon-runtime: $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/hexagon/*.c))
	llvm-ar-22 rcs $(BUILD)/libweft-hexagon.a $(filter %.o,$^)

$(BUILD)/runtime/hexagon/%.o: runtime/hexagon/%.c $(wildcard runtime/hexagon/*.h) $(or $(WEFT),$(BUILD)/weft)
	@mkdir -p $(@D)
	clang-22 --target=hexagon-unknown-linux-musl -mv66 -O2 -ffreestanding -fPIC -fvisibility=hidden \
	    -Xclang -disable-llvm-passes -emit-llvm -c $< -o $(@:.o=.bc)
	$(lastword $^) -O2 $(@:.o=.bc) -o $@

check: tools-check all
	$(BUILD_TARGET) test_programs
	$(PYTHON) tests/run_suites.py --build $(BUILD) unit lit basic-shaders $(if $(filter aarch64,$(shell uname -m)),aarch64-lit)

test: tools-test all
	$(BUILD_TARGET) test_programs
	$(PYTHON) tests/run_suites.py --build $(BUILD)

# Each executable file there is a test that takes minutes. One that fails does not stop the others.
test-adoption: tools-adoption all
	$(BUILD_TARGET) test_programs
	@status=0; for script in $$(find tests/adoption -maxdepth 1 -type f -perm -u+x | sort); do \
	    echo "=== $$script"; WEFT="$(abspath $(BUILD))/weft" $$script || { echo "FAILED $$script"; status=1; }; \
	done; exit $$status

# The options of tests/random/fuzz.py. SECONDS counts only on the command line, since shells keep a clock by that name.
FUZZ_OPTIONS = $(if $(filter command,$(origin SECONDS)),--seconds=$(SECONDS)) $(CPU_SECONDS:%=--cpu-seconds=%) \
    $(GENERATORS:%=--generators=%) $(TARGETS:%=--targets=%) $(LEVELS:%=--levels=%) $(CASES)

fuzz: tools-fuzz all
	$(BUILD_TARGET) ptx_interpreter dxil_runtime
	$(PYTHON) tests/random/fuzz.py --weft $(BUILD)/weft --jobs $(JOBS) $(SEED:%=--seed=%) $(FUZZ_OPTIONS)

test-planted: tools-fuzz all
	$(BUILD_TARGET) ptx_interpreter dxil_runtime
	$(PYTHON) tests/random/planted.py --weft $(BUILD)/weft --jobs $(JOBS) $(SEED:%=--seed=%)

# SECONDS is CPU time for each reader. READERS may name some of text, bitcode, hlsl and assembly.
fuzz-readers: tools-fuzz-readers
	cmake -S . -B $(BUILD)/fuzz-readers -DCMAKE_BUILD_TYPE=Checked -DCMAKE_C_COMPILER=clang-22 -DWEFT_FUZZ_READERS=ON
	cmake --build $(BUILD)/fuzz-readers --parallel $(JOBS) --target fuzz_readers replay_readers
	$(PYTHON) tests/readers/fuzz/run.py --build $(BUILD)/fuzz-readers $(SEED:%=--seed=%) $(READERS) \
	    $(if $(filter command,$(origin SECONDS)),--seconds=$(SECONDS))

test-allocations: tools-check all
	$(BUILD_TARGET) faults_allocation_test
	$(BUILD)/faults_allocation_test all

# The generators' runs do not count. Packages are left out, since the counters add to a library's exports and size.
COVERAGE = $(BUILD)/coverage
coverage: tools-test
	cmake -S . -B $(COVERAGE) -DCMAKE_BUILD_TYPE=Checked -DCMAKE_C_COMPILER=gcc \
	    -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic"
	cmake --build $(COVERAGE) --parallel $(JOBS) --target all test_programs
	find $(COVERAGE) -name '*.gcda' -delete
	$(PYTHON) tests/run_suites.py --build $(COVERAGE) --without packages; status=$$?; \
	    $(PYTHON) scripts/report_coverage.py $(COVERAGE)/CMakeFiles && exit $$status

test-gpu: tools-test all
	$(BUILD_TARGET) ptx_gpu_runner
	$(PYTHON) tests/cuda/replay.py --weft $(BUILD)/weft
	$(PYTHON) tests/shaders/replay.py --weft $(BUILD)/weft
	$(PYTHON) tests/ptx/check_instructions.py $(BUILD)/ptx_gpu_runner $(BUILD)/instructions --warps 32 || test $$? = 77

# Slow: each of about a hundred rules spends a minute on the width that it cannot finish.
prove: tools-test all
	$(PYTHON) tests/rules/prove.py --weft $(BUILD)/weft --all --update

bench: tools-bench all
	bench/programs/prepare build/programs/default
	$(PYTHON) bench/programs/compare --weft $(BUILD)/weft build/programs/default
	bench/programs/prepare build/programs/aarch64 aarch64
	$(PYTHON) bench/programs/compare --weft $(BUILD)/weft build/programs/aarch64
	$(COMPARE_KERNELS) --suite bench/kernels --save $(BUILD)/kernels.json
	$(COMPARE_KERNELS) --suite bench/fields --save $(BUILD)/fields.json
	$(PYTHON) bench/kernels/chart $(BUILD)/kernels.json $(BUILD)/fields.json -o docs/kernels.svg
	$(PYTHON) bench/kernels/compare --weft $(BUILD)/weft --target hexagon --suite bench/kernels
	$(PYTHON) bench/kernels/compare --weft $(BUILD)/weft --target hexagon --suite bench/fields
	$(PYTHON) bench/cuda/compare --weft $(BUILD)/weft
	$(PYTHON) bench/cuda/compare --weft $(BUILD)/weft --suite bench/cuda/further
	$(PYTHON) bench/shaders/compare --weft $(BUILD)/weft
	$(BUILD_TARGET) jit_latency
	$(BUILD)/jit_latency 100000 bench/jit/*.ll
	$(PYTHON) bench/drjit/compare --library $(BUILD)/libweft-llvm-c.so
	$(PYTHON) bench/limits/measure --weft $(BUILD)/weft --run

lint: tools-lint all
	$(PYTHON) scripts/lint.py --build $(BUILD)

clean:
	rm -rf $(BUILD)

tools-%:
	@scripts/install-tools $*
