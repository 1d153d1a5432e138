# Causes and fixes for errors that only their class or package tells of. The first that fits is used.
hints:
  - id: hint-feature-unsupported
    general: true
    match:
      - {regex: '(?i)(is|are) not (yet |currently )?(supported|implemented|compatible)|(does not|doesn''t|do not) (yet |currently )?support|not supported (yet|for|on|with|in|when)|only supports?\b|only supported', contains: [upport, implemented, compatible]}
    unless: [operand, is not defined, between instances of, item assignment]
    cause: This release does not support that, or not together with this model, chip or these settings.
    fix: Change the option or input that the message names, or use a release that lists it as supported on this chip.
    example: 'NotImplementedError: Made attention is not supported with sliding windows'

  - id: hint-settings-refused
    where: {exception: ValidationError}
    cause: A check of the settings or the request refused a value.
    fix: >-
      The lines after "validation error" name the field and the rule. Correct that option, going by the installed
      version's manual.
    example: 'pydantic_core._pydantic_core.ValidationError: 1 validation error for MadeConfig'

  - id: hint-while-loading-weights
    where:
      exception: [AssertionError, KeyError, RuntimeError, ValueError, AttributeError, IndexError]
      function: [load_weights, weight_loader, weight_loader_v2, default_weight_loader, process_weights_after_loading,
        load_column_parallel_weight, load_row_parallel_weight, load_merged_column_weight, load_qkv_weight, _load_w13,
        _load_w2, get_quant_method]
    unless: error code
    cause: It failed while loading the weights, so they do not fit the model's code, its quantization or the parallel sizes.
    fix: >-
      Check that the download is whole, that this release lists the model with this quantization, and that the
      quantization option fits the weights. Try another tensor parallel size.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/made/a.py", line 3, in weight_loader
      AssertionError

  - id: hint-command-failed
    where: {exception: CalledProcessError}
    cause: A command that the program started failed, and this exception only passes on its exit status.
    fix: Find that command's own error above this traceback, or run the command by hand.
    example: "subprocess.CalledProcessError: Command '['made']' returned non-zero exit status 1."

  - id: hint-name-undefined
    where: {exception: NameError}
    cause: >-
      The name was never set on this path. It is misspelt, or an optional import that defines it failed or is made only
      for GPUs.
    fix: >-
      Find where that file defines or imports the name, and run that import by hand to see why it fails. In a MindSpore
      graph, set it in every branch.
    example: "NameError: name 'made' is not defined"

  - id: hint-value-is-none
    match: "'NoneType'"
    cause: >-
      A value that an earlier step should have set is None, as after a file that was not read, an import that failed, or
      a feature that is not set up for this model or device.
    fix: >-
      Look above for a warning from that step, and follow the value back from that line. In a framework, turn off
      optional features one by one, and check that its packages' versions fit each other.
    example: "AttributeError: 'NoneType' object has no attribute 'shape'"

  - id: hint-vllm-versions
    where: {exception: [AttributeError, ImportError], package: [vllm, vllm_ascend]}
    cause: >-
      vLLM and vllm-ascend are of releases that do not fit, or this model or feature takes a path that the plugin has
      not ported.
    fix: >-
      Compare both in `pip list`: vllm-ascend X.Y.Z needs vLLM X.Y.Z, and its main branch one exact commit. If they fit,
      turn off optional features one by one, and report it with the command line.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/vllm_ascend/a.py", line 3, in f
      AttributeError: 'Runner' object has no attribute 'made'

  - id: hint-server-internal
    where:
      exception: [AssertionError, IndexError, KeyError, ZeroDivisionError, UnboundLocalError]
      package: [vllm, vllm_ascend, sglang, lmdeploy]
    cause:
      - >-
        {package} reached a state that its own code does not expect at {library_source}, mostly with a model or a mix of
        features that this release does not handle.
      - >-
        {package} reached a state that its own code does not expect, mostly with a model or a mix of features that this
        release does not handle.
    fix: >-
      Read the condition at that line. Turn off speculative decoding, graph capture, prefix caching and the extra kinds
      of parallelism one by one, try a newer release, and report it with the command line.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/sglang/a.py", line 3, in f
      IndexError: list index out of range

  - id: hint-object-lacks-name
    where: {exception: AttributeError}
    match: {regex: '''(?P<type>[A-Z]\w+)'' object has no attribute ''(?P<name>\w+)''', contains: object has no attribute}
    cause: >-
      The step that gives {type} its {name} did not run, or the caller was written for another version or variant of
      that class.
    fix: >-
      Read any error above this one, and check that the step or wrapper that sets {name} is turned on. Then install the
      versions that the calling project names (`pip check`).
    example: "AttributeError: 'MadeAttention' object has no attribute 'heads'"

  - id: hint-unpacking
    match: values to unpack
    cause: >-
      A call gave another number of values than its caller expects, as after a change of version, or for a tensor with
      other axes.
    fix: Print the value at that line. If both sides are libraries, install versions that were released for each other.
    example: 'ValueError: too many values to unpack (expected 2)'

  - id: hint-number-expected
    match: [invalid literal for int(), could not convert string to float]
    cause: >-
      A text that should be a number is not one. Mostly it comes from an environment variable, an option, or a tool's
      output in another format.
    fix: Find where the quoted text comes from at that line, and correct or unset it.
    example: "ValueError: invalid literal for int() with base 10: ''"

  - id: hint-index-out-of-range
    match:
      - index out of range in self
      - {regex: 'index -?\d+ is out of bounds for', contains: is out of bounds for}
      - {regex: 'Target -?\d+ is out of bounds', contains: is out of bounds}
    cause: >-
      An index is beyond the tensor's size, as with a token id past the vocabulary, a position past the longest input,
      or a label past the classes.
    fix: >-
      Print the largest index and the size at that line, and check that the tokenizer, the labels and the input's length
      fit the model.
    example: 'IndexError: index out of range in self'

  - id: hint-native-assert
    match:
      - 'GGML_ASSERT('
      - 'Check failed: '
      - {regex: 'Assertion `.+. failed', contains: 'Assertion `'}
      - 'assertion failed: '
      - 'INTERNAL ASSERT FAILED'
    unless: on_exit
    cause: A check inside the program failed, mostly as this model, shape or setting is one that it does not support yet.
    fix: Read the condition at the place that the line names. Try the newest release, and else report it with that line.
    example: 'made.cpp:30: GGML_ASSERT(a == b) failed'

  - id: hint-torch-npu-unsupported
    match: {regex: 'ERR0\d007 \w+ feature not supported', contains: feature not supported}
    cause: torch_npu does not support this call with these inputs on this chip.
    fix:
      - 'Use another way for `{statement}`, such as the model''s eager implementation or another dtype, or try a newer torch_npu.'
      - Use another implementation or dtype for that call, or try a newer torch_npu.
    example: "RuntimeError: made\n[ERROR] 2026-03-02-08:00:00 (PID:7, Device:0, RankID:-1) ERR01007 OPS feature not supported"

  - id: hint-torch-npu-argument
    match: {regex: 'ERR0\d00[123] \w+ invalid ', contains: ' invalid '}
    cause: torch_npu refused an argument of this call, for its value, shape or dtype.
    fix: Print the arguments at the innermost frame, and compare them with the message and the call's page in torch_npu's manual.
    example: "RuntimeError: made\n[ERROR] 2026-03-02-08:00:00 (PID:7, Device:0, RankID:-1) ERR01001 OPS invalid parameter"

  - id: hint-torch-npu-call-failed
    general: true
    match: {regex: '^ERR0\d[12]00 \w+ call (acl|hccl) api failed', contains: ' api failed'}
    cause: A call into CANN failed, and this line only closes its message.
    fix: >-
      The lines just above it name the call and the reason. Analyse the whole output, or the plog, by default under
      ~/ascend/log.
    example: '[ERROR] 2026-03-02-08:00:00 (PID:7, Device:0, RankID:-1) ERR01100 OPS call acl api failed'

  - id: hint-make-failed
    match: ['make…: *** ', 'ninja: build stopped']
    cause: A step of the build failed, and the first error of its compiler or script says why.
    fix: Build again with one job, keep all of the output, and analyse that.
    example: 'make[2]: *** [made.o] Error 1'

  - id: hint-conversion-failed
    match: [ATC run failed, 'to om failed', Convert model failed]
    cause: The converter refused the model or an option, and its first error says which.
    fix: >-
      Analyse the whole output, whose first error names the node or option. With atc, add --log=error, and add the plog,
      by default under ~/ascend/log.
    example: 'ATC run failed, Please check the detail log'

  - id: hint-file-missing
    general: true
    match: [No such file or directory, 没有那个文件或目录, Get realpath failed, {regex: '(?i)\b(file|path|folder|dir\w*)\b.{0,200}(not exist|not found)', contains: [not exist, not found]}]
    cause: A file or folder is not where the program looks for it.
    fix: >-
      Check the path from the job's work folder, inside the container and on every machine. If an earlier step should
      have made it, read that step's output.
    example: "FileNotFoundError: [Errno 2] No such file or directory: 'made.json'"

  - id: hint-access-denied
    general: true
    match:
      - 'ermission denied'
      - 'Operation not permitted'
      - '权限不够'
      - 'operation not permitted'
    cause: The user that runs the job may not do that.
    fix: >-
      Check the owner and mode of that path, and of the folders above it. In a container, check also its user and what
      it is allowed.
    example: "PermissionError: [Errno 13] Permission denied: '/made'"
