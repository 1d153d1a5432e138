# Where nothing else is known, the words of a message still show its kind. Tried last.
hints:
  - id: hint-request-failed
    general: true
    match: [{regex: '"POST /\S* \S+" 5\d\d', contains: '"POST /'}, {regex: '(Error|status) code:? 5\d\d\b', contains: ' code'},
            Internal Server Error, 502 Bad Gateway, 503 Service Unavailable, Empty reply from server]
    cause: The server failed on a request, and its answer does not say why.
    fix: >-
      Analyse the server's own output from that time, with its workers' lines. If a proxy is set, put the server's
      address in no_proxy.
    example: 'INFO:     192.0.2.1:4000 - "POST /v1/completions HTTP/1.1" 500 Internal Server Error'

  - id: hint-request-refused
    general: true
    match: [{regex: '(Error|status) code:? 4\d\d\b', contains: ' code'}, 400 Bad Request, BadRequestError]
    cause: The server refused the request, for its path, its key or a field of it.
    fix: >-
      Read the body of the answer, and compare the request with the manual of the server's version. 404 means that it
      has no such path or model.
    example: '[Response] [status code: 404]'

  - id: hint-wait-ran-out
    general: true
    match: [timed out, Timed out, ' timeout after']
    cause: What it waited for did not answer in time, as it has failed, is slow or cannot be reached.
    fix: >-
      Read the other side's log from that time. If the message names an address, try it from this machine. Raise the
      limit only if the work is merely slow.
    example: 'RuntimeError: the made store timed out'

  - id: hint-out-of-memory
    general: true
    match:
      - {regex: '(?i)out of memory|(not enough|insufficient) .{0,12}memory|memory (is )?(not enough|insufficient)', contains: emory}
      - {regex: '(?i)(unable|fail\w*) to m?alloc|malloc\w* .{0,20}failed', contains: lloc}
      - 'reserve enough space'
    cause: An allocation failed, as memory is short or the size is wrong.
    fix: >-
      Compare the size with what `npu-smi info` and `free -g` show as free. Use a smaller batch, length or model, or end
      other processes.
    example: 'RuntimeError: unable to allocate the made buffer'

  - id: hint-versions-differ
    general: true
    match:
      - {regex: '(?i)version.{0,100}(not match|mismatch|incompatible|not compatible|too (low|old))|(mismatch|incompatible)\w* .{0,20}version', contains: 'ersion'}
      - {regex: '(?i)[=\d] is (used|installed) but incompatible|please (install|upgrade|use) [\w-]+ ?[<>=]=', contains: [incompatible, please]}
      - 'check driver compatibility failed'
      - 'in current driver version'
      - 'The length of ringbuffer is invalid'
      - 'module compiled against API version'
    cause: Two parts are of versions that do not go together.
    fix: >-
      Install the version that the message asks for, or the set of driver, CANN and framework that the project's table
      of versions names.
    example: 'RuntimeError: made version 2 does not match the loader'

  - id: hint-not-reached
    general: true
    match:
      - {regex: '(?i)(unable to|fail\w* to|cannot|can not|could not|couldn''t) connect|connect\w* (to .{0,60})?(fail|error)', contains: 'onnect'}
      - 'context deadline exceeded'
    cause: The other side is not running, or its address or socket is wrong or blocked.
    fix: >-
      Check that it runs, and try its address from this machine or container. If a proxy is set, put that address in
      no_proxy.
    example: 'unable to connect to the made server'

  - id: hint-file-not-opened
    general: true
    match:
      - {regex: '(?i)(unable to|fail\w* to|cannot|can not|could not) (open|read|write|create|access|save|find) .{0,30}(file|dir|path|folder|/)', contains: [' to ', 'not ']}
      - {regex: '(?i)(open|read|write|create) \S{0,20} ?(file|dir)\w*.{0,120} fail', contains: ' fail'}
      - {regex: '(?i)file .{0,80}(could not|cannot) (be )?open', contains: 'not '}
    cause: A file or folder is missing, damaged or in use, or this user may not use it.
    fix: >-
      Check its path from the job's work folder and inside the container, its size, its owner and mode, and the free
      disk space.
    example: 'RuntimeError: Failed to open file, file path made.bin'

  - id: hint-module-missing
    general: true
    match: "No module named '{name}'"
    cause: The Python that runs the job does not find {name}.
    fix: >-
      Install its package with that Python (`python3 -m pip`), on every machine. If it is the project's own, run from
      the project's folder or add that to PYTHONPATH.
    example: "No module named 'made'"

  - id: hint-key-missing
    general: true
    where: {exception: KeyError}
    cause: A sample, a configuration or a table lacks the key {text}.
    fix: >-
      Print the keys at that line. Compare the data's fields or the config with what this version expects; if the key is
      a model, dtype or device, this version does not know it.
    example: "KeyError: 'made'"

  - id: hint-branch-missing
    where: {exception: UnboundLocalError}
    cause: >-
      No branch before that line set the variable, mostly as the code does not foresee this device, model or setting.
    fix: Read the conditions above that line, and see which value fits none of them.
    example: "UnboundLocalError: local variable 'made' referenced before assignment"

  - id: hint-nothing-there
    general: true
    match: [list index out of range, division by zero, pop from empty, is an empty sequence]
    cause: A list is empty or shorter than expected, or a count is 0, as when no file, sample or device was found.
    fix: Print it at the innermost frame, and check the paths and settings that fill it.
    example: 'IndexError: list index out of range'

  - id: hint-message-advises
    general: true
    match:
      - {regex: '(?i)\b(please|try to|you (can|may|should|need to)|consider) (?P<remedy>(set|unset|use|install|upgrade|update|add|remove|delete|increase|decrease|reduce|specify|pass|provide|enable|disable|run|call|change|convert|choose|rebuild|reinstall|make sure|ensure)\b([^.]|\.\S){2,200})', contains: ['lease ', you can, you may, you should, you need to, consider, 'Try to ']}
    unless: [ASCEND_LAUNCH_BLOCKING, TORCH_LOGS, --force]
    cause: The program knows this case, and names the remedy itself.
    fix: >-
      Do as the message says: {remedy}.
    example: 'RuntimeError: the lane is jammed, please set made_lanes to 2'

  - id: hint-argument-refused
    general: true
    where: {code: ['100000', EE1001, EH0001]}
    cause: A CANN call refused one of its arguments.
    fix: >-
      Check that call's pointers, sizes and kinds against the message; if it gives no reason, the plog does, by default
      under ~/ascend/log. If a framework makes the call, use the CANN release that it names.
    example: '[ERROR] acl.rt.memcpy failed, ret=100000'

  - id: hint-condition-not-met
    general: true
    match:
      - ' must '
      - ' should '
      - ' requires '
      - ' required'
      - ' can only '
      - ' cannot be used '
      - 'xpected … got '
      - ' is invalid'
      - ' expects '
      - ' is incompatible with '
      - 'At most '
      - ' is too large'
      - ' is too small'
      - {regex: '(?i)invalid (value|argument|param|dimensions|input)', contains: 'nvalid'}
      - {regex: '(?i)invalid (object|type|data|shape|size|format|config|option|name|index)', contains: 'nvalid '}
      - ' is illegal'
    cause: A check refused a setting or an input, and the message states the condition.
    fix:
      - >-
        Change the option or input so that it holds. If you did not set it, read the check at {library_source} to see
        where the value comes from.
      - >-
        Change the inputs or attributes of {op} so that it holds. If a framework makes the call, use the CANN release
        that it names.
      - >-
        Change the option or input so that it holds. If a framework chose the value, check that its release supports
        this model and these settings.
    example: 'ValueError: width must be even'

  - id: hint-kind-unsupported
    general: true
    match: ['nsupported ', 'ot support', '不支持']
    unless: [operand, between instances of, item assignment, get device msg, rtGetDevMsg]
    cause: This release does not support that, or not together with this model, chip or these settings.
    fix: Change the option or input that the message names, or use a release that lists it as supported on this chip.
    example: 'RuntimeError: Unsupported lane kind 7'

  - id: hint-values-differ
    general: true
    match:
      - {regex: '(?i)(not|n''t) (match|equal|the same|consistent)', contains: [' match', ' equal', ' the same', ' consistent']}
      - 'mismatch'
      - 'Mismatch'
      - 'inconsistent'
      - ' not same'
    cause: Two values that must agree do not, and the message names them.
    fix: >-
      Find where each comes from, such as a configuration file, an option, the input or what an earlier run left, and
      change the one that is wrong.
    example: 'RuntimeError: lane count 3 does not match the plan'

  - id: hint-over-limit
    general: true
    match:
      - {regex: '(?i)exceed|(larger|greater|bigger|more|longer) than|out of range|too (many|long|big)', contains: ['xceed', ' than', ' of range', 'too ']}
    cause: A size, count or index is beyond its limit.
    fix: Make that input smaller, or split it. If the limit is a setting, raise it.
    example: 'RuntimeError: 9 lanes exceed the limit of 8'

  - id: hint-options-clash
    general: true
    match:
      - {regex: '(?i)can ?not (combine|be (combined|set|enabled|specified) (together|with|at the same))', contains: 'not '}
      - 'mutually exclusive'
      - 'conflicts with'
    cause: Two settings were given that exclude each other.
    fix: >-
      Drop one of them. If you gave only one, the other comes from a configuration file or an environment variable.
    example: 'ERROR: Can not combine ''--made'' and ''--other'''

  - id: hint-already-there
    general: true
    match:
      - {regex: '(?i)already (exist|registered|initiali|been|running|installed)', contains: 'lready '}
      - 'File exists'
    cause: That step has run before, in this process or in an earlier run.
    fix: Do it only once, or remove what the earlier run left, or use another name.
    example: 'RuntimeError: the lane already exists'

  - id: hint-name-unknown
    general: true
    match:
      - {regex: '(?i)(cannot|can not|can''t|could not|couldn''t|unable to|fail\w* to) (find|locate)', contains: [' find', ' locate']}
      - 'not found'
      - 'not installed'
      - 'not exist'
      - 'not registered'
      - 'There is no '
      - {regex: '^Unknown \w', contains: 'Unknown '}
      - 'nrecognized '
      - '不存在'
      - '未找到'
    unless: [Unknown error, Unknown Error, Unknown exception, Unknown reason]
    cause: What the message names is not installed or set up here, or has another name in this version.
    fix: >-
      Check its spelling against the installed version, and that the package or step that provides it is there and
      loaded.
    example: 'RuntimeError: could not find the lane made'
