# Causes and fixes for kernel compilers and tests of kernels. The first that fits is used.
hints:
  - id: hint-triton-installation
    match:
      - 0 active drivers
      - {regex: 'module ''triton(\.[\w.]+)?'' has no attribute ''(language|jit|compiler|runtime|cdiv|next_power_of_2|backends|tensor|constexpr|dtype)''', contains: module 'triton}
      - {regex: 'No module named ''triton[.'']', contains: No module named 'triton}
      - {regex: 'cannot import name .* from ''triton[.'']', contains: from 'triton}
      - {regex: '(?i)(2|two) active drivers', contains: active drivers}
    cause: >-
      triton-ascend is missing, is of another version than the caller needs, or was overwritten by the GPU package
      triton, which shares its folder.
    fix: >-
      Uninstall both triton and triton-ascend, delete what is left of the folder site-packages/triton, and install the
      triton-ascend that your framework names. The 310P has no Triton, so there leave both out.
    example: 'RuntimeError: 0 active drivers ([]). There should only be one.'

  - id: hint-triton-name-moved
    match: {regex: 'module ''triton\.[\w.]+'' has no attribute ''(?P<name>\w+)''', contains: module 'triton.}
    cause: The kernel uses {name}, which this triton-ascend lacks or keeps elsewhere.
    fix: >-
      Use the triton-ascend version that the kernel was written for. Newer ones keep Ascend's own calls, such as
      compile_hint and extract_slice, in triton.language.extra.cann.extension.
    example: "AttributeError: module 'triton.language' has no attribute 'made_hint'"

  - id: hint-kernel-compiler-options
    match:
      - {regex: '(bishengir|hivmc|ptoas)\S*: (Unknown command line argument|for the .* option)', contains: [Unknown command line, ' option']}
      - {regex: 'custom op ''[\w.]+'' is unknown', contains: is unknown}
      - {regex: '(No such file|not found|Couldn''t find|Cannot find).{0,60}(bishengir-compile|ptoas)|(bishengir-compile|ptoas)\W.{0,20}not found', contains: [bishengir-compile, ptoas]}
    cause: The kernel compiler is missing, or is of another release than the front end that calls it.
    fix: >-
      Install the CANN or compiler release that your triton-ascend, TileLang or PyPTO names, source its set_env.sh, and
      check which copy comes first on PATH.
    example: "RuntimeError: bishengir-compile: Unknown command line argument '--made'."

  - id: hint-kernel-not-lowered
    match:
      - {regex: 'Failed to run \w+ pipeline', contains: 'Failed to run '}
      - failed to legalize
      - root alloc
      - Failed to propagate memory scope
      - MLIRCompilationError
      - {regex: '\[Convert\w+\] encounters error', contains: encounters error}
      - {regex: '''(hivm|hfusion|memref|linalg|bufferization)\.[\w.]+'' op ', contains: "' op "}
    cause: >-
      Ascend's kernel compiler could not lower a construct of this kernel. That is mostly a limit or fault of the
      compiler, also for a kernel that is right on GPUs.
    fix: >-
      Try the newest compiler package with the CANN that it names. Else cut the kernel down to that construct and
      rewrite it: branches that choose pointers or tensors, early returns, scattered access and many axes are common
      cases. Report the small kernel.
    example: "made.mlir:3:9: error: failed to legalize operation 'made.load'"

  - id: hint-compiler-crashed
    match: [PLEASE submit a bug report, internal compiler error, error in backend, LLVM ERROR, UNREACHABLE executed,
            {regex: '(mlir|llvm)::.*Assertion `', contains: 'Assertion `'}]
    unless: Killed
    cause: The compiler itself failed on this source.
    fix: >-
      Try a newer compiler or CANN release. Else cut the source down to the construct that sets it off, write that
      another way, and report the small case.
    example: 'made.cpp:3:9: fatal error: error in backend: Cannot select'

  - id: hint-ascendc-not-compiled
    match: Kernel Compilation Error
    cause: The kernel's source did not compile, and this line only passes that on.
    fix: >-
      Analyse the whole output of the build. The compiler's own first error, above this line, has the file and the line.
    example: '[ERROR] Kernel Compilation Error: OpType Made'

  - id: hint-triton-source
    where: {exception: [CompilationError, UnsupportedLanguageConstruct, CompileTimeAssertionFailure]}
    cause: Triton's front end refused the kernel at the line that the message marks.
    fix: >-
      Read the error under the marked line. Block sizes must be tl.constexpr, and a variable must keep its type and
      shape through loops and branches. If the kernel is a library's, install the triton-ascend that it names.
    example: 'triton.compiler.errors.CompilationError: at 4:8:'

  - id: hint-tile-front-end
    match: [{regex: 'tvm\.(error|_ffi\.base)\.\w+|TVMError', contains: [tvm., TVMError]}, 'InternalError: Check failed']
    cause: >-
      A check in the TVM-based compiler refused the kernel, mostly for a buffer's shape, scope or dtype, or an index
      that it cannot analyse.
    fix: >-
      Compare the operands of the call that the message names, and try static shapes that the tile size divides. If the
      kernel keeps to the manual, try a newer build and report a small case.
    example: 'tvm.error.InternalError: Check failed: (made) is false'

  - id: hint-results-differ
    match:
      - Tensor-likes are not close
      - Tensor-likes are not equal
      - Not equal to tolerance
      - Mismatched elements
      - {regex: '(?i)(large|max\w*) .{0,20}(relative|absolute) (error|diff)', contains: [relative, absolute]}
      - Arrays are not
      - ompare failed
      - {regex: '(?i)\b(result|precision|accuracy) (error|wrong|mismatch)', contains: ['esult ', 'recision ', 'ccuracy ']}
      - {regex: '(?i)(golden|precision|accuracy).{0,30}(mismatch|fail)|(mismatch|not match).{0,30}golden', contains: [golden, accuracy, recision]}
      - {regex: 'assert (torch|np|numpy)\.allclose', contains: allclose}
    cause: The result differs from the reference by more than the tolerance.
    fix: >-
      See how many elements differ, and where. Large ones nearly everywhere point at wrong offsets or a missing sync. Small differences everywhere point at rounding, so accumulate in float32;
      wrong last blocks at tail masks or 32-byte alignment; results that change between runs at a missing sync or
      uninitialised memory.
    example: 'AssertionError: Tensor-likes are not close!'
