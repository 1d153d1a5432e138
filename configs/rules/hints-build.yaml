# Causes and fixes for compilers, linkers, CMake and pip. The first that fits is used.
hints:
  - id: hint-cpp-library-too-old
    match: {regex: 'fatal error: ''?(?P<header>filesystem|optional|variant|string_view|charconv|span|concepts)''?:? (file not found|No such)', contains: 'fatal error: '}
    cause: The C++ library is too old to have the header {header}.
    fix: Install a newer GCC, at least 8, or 10 for C++20, and put it first on PATH.
    example: 'a.cpp:1:9: fatal error: ''filesystem'' file not found'

  - id: hint-compiler-missing
    match:
      - {regex: 'No CMAKE_(C|CXX)_COMPILER could be found', contains: 'No CMAKE_C'}
      - 'cannot execute ''cc1plus'''
      - {regex: 'command ''\S*(gcc|g\+\+|c\+\+)'' failed: No such file', contains: 'failed: No such file'}
    cause: No C or C++ compiler is installed here.
    fix: Install gcc and g++ (gcc-c++ on openEuler), delete the build folder, and build again.
    example: "CMake Error at CMakeLists.txt:9 (project):\n  No CMAKE_CXX_COMPILER could be found."

  - id: hint-kernel-too-large
    match: 'InputSection too large for range extension thunk'
    cause: The kernel's code is too large for the usual jumps, mostly in a debug or sanitizer build.
    fix: >-
      Add `-Xaicore-start -mcmodel=large -mllvm -cce-aicore-relax -Xaicore-end` to its compile options, or build it
      without those checks.
    example: 'ld.lld: error: InputSection too large for range extension thunk'

  - id: hint-cpp-headers-missing
    match: {regex: 'fatal error: ''?(cstdint|cstddef|cstdio|cstdlib|type_traits|iostream|vector|string|cmath|algorithm|memory|limits|utility|bits/c\+\+config\.h)''?:? (file not found|No such)', contains: 'fatal error: '}
    cause: >-
      The compiler does not find the C++ standard library's headers. CANN's own compiler misses them on some systems,
      such as openEuler.
    fix: >-
      Install g++, and put its header folders on CPLUS_INCLUDE_PATH: /usr/include/c++/VERSION, and the folder for this
      machine inside it.
    example: "made.h:4:10: fatal error: 'cstdint' file not found"

  - id: hint-python-headers-missing
    match: {regex: 'Python\.h''?:? (file not found|No such)', contains: Python.h}
    cause: Python's development headers are not installed.
    fix: Install python3-dev or python3-devel, for the Python version that runs the build.
    example: 'made.c:1:10: fatal error: Python.h: No such file or directory'

  - id: hint-cuda-build
    match:
      - CUDA_HOME
      - {regex: '\bnvcc\b.{0,40}(not found|No such)|(No such file|find).{0,40}\bnvcc\b', contains: nvcc}
      - {regex: 'cuda\w*\.h''?:? (file not found|No such)', contains: cuda}
      - No CMAKE_CUDA_COMPILER
      - Unknown runtime environment
    cause: This package is being built for NVIDIA GPUs, and the machine has no CUDA.
    fix: >-
      Leave it out if it is optional, as flash-attn and xformers are, or use its build for Ascend. Build vLLM itself
      with VLLM_TARGET_DEVICE=empty.
    example: 'OSError: CUDA_HOME environment variable is not set.'

  - id: hint-tiling-header-missing
    match: {regex: 'fatal error: ''?(?P<header>\w+_tiling(_data)?\.h)''?:? (file not found|No such)', contains: _tiling}
    cause: The kernel includes {header}, which is not among the operator's own kernel sources.
    fix: >-
      Check the name against the operator's files. With GET_TILING_DATA, the build makes the tiling struct itself, so
      drop the include; else put the header beside the kernel.
    example: "made.cpp:2:10: fatal error: 'made_tiling.h' file not found"

  - id: hint-cann-header-missing
    match: {regex: 'fatal error: ''?(?P<header>[\w/]*(acl|hccl|kernel_|tiling|register/|graph/|runtime/|atb/|ascend|platform/|op_|pto/)[\w/]*\.h(pp)?)''?:? (file not found|No such|没有)', contains: 'fatal error: '}
    cause: >-
      The header {header} is not where the build looks. The source was written for another CANN release, or CANN's
      folders are not on the include path.
    fix: >-
      Source CANN's set_env.sh, and look for the file under /usr/local/Ascend. If it is there, add its folder; if not,
      install the CANN release and operator package that this source names. Then build in an empty folder.
    example: 'made.cpp:2:10: fatal error: acl/acl.h: No such file or directory'

  - id: hint-header-missing
    match: {regex: 'fatal error: ''?(?P<header>[\w/.+-]+)''?:? (file not found|No such file|没有)', contains: 'fatal error: '}
    cause: The header {header} is not installed, or its folder is not on the include path.
    fix: >-
      Install the development package that has it. If it belongs to a submodule, run `git submodule update --init
      --recursive`.
    example: 'made.cpp:2:10: fatal error: made/x.h: No such file or directory'

  - id: hint-cann-name-missing
    match:
      - {regex: '(undeclared identifier|no member named|unknown type name) .(acl|ACL_|Hccl|HCCL_|rt[A-Z])', contains: [undeclared identifier, no member named, unknown type name]}
      - {regex: '(‘|'')(acl|ACL_|Hccl|HCCL_)\w+(’|'') (was not declared|has not been declared|does not name a type|undeclared)', contains: [declared, does not name]}
      - {regex: '(no member named|is not a member of|has no member named).*(AscendC|c10_npu|at_npu|\bge\b|gert|atb)', contains: member}
    cause: The source uses a name that the installed CANN or torch_npu headers lack, so it was written for another release.
    fix: Install the releases that this source names, or check out its version for yours. Then build in an empty folder.
    example: "made.cpp:9:3: error: use of undeclared identifier 'aclrtMadeCall'"

  - id: hint-generated-source
    match: {regex: '/tmp/tmp\w+\.cpp:\d+:\d+: error', contains: /tmp/tmp}
    cause: Generated C++ did not compile, so the kernel generator emitted code that this CANN does not take for these operands.
    fix: >-
      Print the generated source, and find the call of your kernel that made that line. Try other dtypes or static
      slices there, update the generator with the CANN that it names, and report a small case.
    example: "/tmp/tmpab12.cpp:9:3: error: use of undeclared identifier 'T'"

  - id: hint-name-not-declared
    match:
      - 'no member named '
      - 'use of undeclared identifier'
      - 'was not declared in this scope'
      - 'has no member named'
    cause: The name is misspelt, or the headers that were found are of another version than the source expects.
    fix: >-
      Check the name and its include. If the source is not yours, update its submodules and build it against the
      versions that it names.
    example: 'a.cpp:3:9: error: no member named ''MADE'' in namespace ''lanes'''

  - id: hint-no-overload
    match: [no matching function for call to, no matching member function for call to]
    cause: >-
      No version of that function takes these argument types. In Ascend C, each call supports only some dtypes on each
      chip.
    fix: >-
      Read the compiler's notes on the candidates, and cast the operands to a supported type. If the source is not
      yours, build it with the library or CANN release that it names.
    example: "made.cpp:9:3: error: no matching function for call to 'Add'"

  - id: hint-static-assertion
    match: [static assertion failed, static_assert failed]
    cause: A library's compile-time check refused the template's arguments, such as a dtype, a tile shape or an alignment.
    fix: Follow the notes "in instantiation of" or "required from" to your own line, and change what the check's text names.
    example: 'made.h:9:3: error: static assertion failed: tile too wide'

  - id: hint-compiler-too-old
    match:
      - unrecognized command line option
      - unrecognized command-line option
      - {regex: '(invalid feature modifier|unknown value) .*-march', contains: -march}
      - selected processor does not support
      - {regex: '(?i)(requires?|need\w*) (at least )?(gcc|g\+\+|C\+\+(17|20))', contains: [require, need]}
      - too old version of GCC
    cause: The compiler or assembler is older than this source needs, or is not the one that its options are for.
    fix: Install a newer gcc and binutils, point CC and CXX at them, and build in an empty folder.
    example: "made.cpp:1:1: error: unrecognized command line option '-std=c++20'"

  - id: hint-compiler-killed
    match: [Killed signal terminated program, 'internal compiler error: Killed']
    cause: The compiler was killed, mostly as parallel jobs used up the host's memory.
    fix: Build with fewer jobs, as with MAX_JOBS=4 or `make -j4`.
    example: 'c++: fatal error: Killed signal terminated program cc1plus'

  - id: hint-link-library-missing
    match:
      - {regex: '(cannot find|unable to find library) -l(?P<library>[\w+-]+)', contains: [find -l, library -l]}
    cause: The linker does not find lib{library}.
    fix: >-
      Add its folder with -L or to LIBRARY_PATH. CANN's libraries are in the toolkit's lib64 once set_env.sh is sourced;
      ascend_hal is in the driver's lib64/driver.
    example: |
      /usr/bin/ld: cannot find -lmade
      collect2: error: ld returned 1 exit status

  - id: hint-link-name-missing
    match:
      - 'undefined reference to'
      - {regex: '\bld(\.lld)?: error: undefined symbol', contains: 'undefined symbol'}
      - 'DSO missing from command line'
    cause: The library that defines that name is not linked, is of another version, or was built with the other C++ ABI.
    fix: >-
      Find it with `nm -DC` and link it after the objects that use it; aclCreateTensor and its like are in nnopbase, and
      the aclnn operators in opapi. If the name holds std::string or __cxx11, build with the same C++ ABI setting as
      that library.
    example: |
      made.cpp:(.text+0x1c): undefined reference to `made_start'
      collect2: error: ld returned 1 exit status

  - id: hint-cmake-too-old
    match: {regex: 'CMake [\d.]+ or higher is required', contains: or higher is required}
    cause: CMake is older than the project needs.
    fix: Install a newer one, as with `pip install -U cmake`, and check that it comes first on PATH.
    example: |
      CMake Error at CMakeLists.txt:1 (cmake_minimum_required):
        CMake 3.26 or higher is required.

  - id: hint-cmake-too-new
    match: Compatibility with CMake < 3.5 has been removed
    cause: CMake 4 refuses projects that ask for a version before 3.5.
    fix: Use `pip install "cmake<4"`, or set CMAKE_POLICY_VERSION_MINIMUM=3.5.
    example: |
      CMake Error at CMakeLists.txt:1 (cmake_minimum_required):
        Compatibility with CMake < 3.5 has been removed from CMake.

  - id: hint-cmake-file-missing
    match:
      - Could not find a package configuration file
      - Could NOT find
      - include could not find
      - does not contain a CMakeLists.txt
      - which is not an existing directory
    cause: >-
      CMake does not find a package or file that the project needs. It is not installed, a submodule was not fetched, or
      a path names another installation.
    fix: >-
      Install it or put it on CMAKE_PREFIX_PATH, and run `git submodule update --init --recursive`. For CANN, source the
      set_env.sh of one release only. Then configure in an empty folder.
    example: |
      CMake Error at CMakeLists.txt:4 (include):
        include could not find requested file:

  - id: hint-pip-gpu-dependency
    match: {regex: 'found for (?P<name>triton|xformers|flash.attn|flashinfer\S*|nvidia-[\w-]+|cupy\S*|bitsandbytes)([^\w-]|$)', contains: found for}
    cause: The package asks for {name}, which is for NVIDIA GPUs and has no such build for this machine.
    fix: Install the project as its guide for Ascend says, or with --no-deps and then its other requirements.
    example: 'ERROR: No matching distribution found for triton>=3'

  - id: hint-pip-no-version
    match:
      - No matching distribution found for
      - Could not find a version that satisfies the requirement
      - Ignored the following versions that require
    cause: The package index has no such version for this Python and CPU, or could not be reached.
    fix: >-
      Choose from the versions that pip lists; many packages lack aarch64 wheels, and older aarch64 torch has no +cpu
      suffix. If it lists none, check the index address, the proxy and the Python version.
    example: 'ERROR: No matching distribution found for made==1.0'

  - id: hint-pip-conflict
    match: [ResolutionImpossible, have conflicting dependencies, No solution found when resolving, The conflict is caused by]
    cause: Two packages ask for different versions of a third, often torch.
    fix: >-
      Use releases that were made for each other, in a new environment. If one pins a GPU build of torch, install it
      with --no-deps after torch and torch_npu.
    example: 'ERROR: ResolutionImpossible: made needs torch 1.0'

  - id: hint-wheel-for-other-platform
    match: [is not a supported wheel on this platform, requires a different Python]
    cause: The package was built for another Python version or CPU.
    fix: Compare its name (cp311, aarch64) with `python3 -V` and `uname -m`, and take the one that fits.
    example: 'ERROR: made-1.0-cp38-cp38-linux_x86_64.whl is not a supported wheel on this platform.'

  - id: hint-pip-build-dependencies
    match: {regex: '(?i)install(ing)? build dependencies', contains: build dependencies}
    cause: pip could not install what the build needs into its separate build environment.
    fix: >-
      Read pip's first error above, mostly a version that the index lacks or a network fault. Or install those packages
      yourself, and add --no-build-isolation.
    example: "ERROR: Failed to build 'made' when installing build dependencies"

  - id: hint-extension-not-built
    match:
      - Error building extension
      - object has no attribute 'ds_opt_adam'
      - Ninja is required to load C++ extensions
      - Unable to JIT load
    cause: A C++ extension that is compiled at first use did not build.
    fix: >-
      Read the compiler's first error above. Install g++ and ninja, source CANN's set_env.sh, and delete
      ~/.cache/torch_extensions. DeepSpeed needs cpu_adam only for offloading the optimizer.
    example: "RuntimeError: Error building extension 'made'"

  - id: hint-build-step-failed
    match:
      - Failed building wheel for
      - Failed building editable for
      - subprocess-exited-with-error
      - metadata-generation-failed
      - {regex: 'Command ''\[?''?(\S*/)?(cmake|ninja|make)\b.*non-zero exit', contains: non-zero exit}
      - 'Could not build wheels for'
      - 'Failed to build installable wheels'
    cause: A step of the package's build failed, and this line only passes that on.
    fix: >-
      Build again with `pip install -v`, and analyse the whole output for the first compiler or CMake error. For an
      Ascend package, first source CANN's set_env.sh, and install the torch and torch_npu that it names.
    example: 'ERROR: Failed building wheel for made'
