# Causes and fixes for what CANN, its compilers and its frameworks say in their own words. The first that fits is used.
hints:
  - id: hint-platform-unknown
    match: 'init runtime platform info failed, SocVersion = {chip}'
    cause: 'CANN found no description of the chip {chip}, so this installation is not whole, not readable, or not for that chip.'
    fix: Install the toolkit and the kernels (ops) package for this chip, readable by this user, and source that set_env.sh.
    example: 'EH9999: [Init][PlatformInfo]init runtime platform info failed, SocVersion = Ascend910B2'

  - id: hint-hardware-alarm
    match: 'RAS event detail:…event_id={event},'
    cause: 'The device raised the hardware alarm {event}.'
    fix: Check the device with `npu-smi info -t health -i N`, and move the job to another if the alarm stays or returns.
    example: '[ERROR] RAS event detail: device_id=0, event_id=0x80cd8008, event_name="L2BUFF multi bit Err.", additional_info="".'

  - id: hint-aicpu-package-refused
    match: ['load aicpu ops package failed', 'checksum aicpu package failed']
    cause: >-
      The device refused CANN's AI CPU package, as the driver does not fit this CANN or the environment points to
      another one.
    fix: Install the driver and firmware that this CANN names, and source only this CANN's set_env.sh.
    example: '[ERROR] load aicpu ops package failed, device[0]'

  - id: hint-silent-check
    match: ['SilentCheck', {regex: '(?i)silent (data )?(corruption|error)', contains: 'ilent '}]
    cause: >-
      The check for silent data corruption saw gradients far out of their usual range. The training diverged, or a chip
      computes wrongly.
    fix: >-
      Run again from the last checkpoint. If it fails at the same step on other devices too, look at the data and the
      learning rate; if it stays with one device, have that one tested.
    example: '[ERROR] SilentCheckV3 ComputeL1Error:val = [nan]'

  - id: hint-device-start
    match: [TsdOpen failed, Open pcie device failed]
    facts: 'TsdOpen failed. devId={id:number}'
    cause:
      - >-
        Device {id} did not start, as another process or container holds it, it is unhealthy, or its driver does not fit
        CANN.
      - The device could not be opened, as it is not mounted, another container holds it, or its driver is not loaded.
    fix: Check the card and its processes in `npu-smi info`, the container's devices, and the driver's version against CANN's.
    example: 'RuntimeError: TsdOpen failed. devId=0, tdt error=1'

  - id: hint-driver-not-linked
    match: {regex: 'undefined reference to .(drv[A-Z]|hal[A-Z]|Prof[A-Z])', contains: undefined reference to}
    cause: The linker does not find the driver's libraries, which CANN's own libraries need.
    fix: Source CANN's set_env.sh and add the driver's lib64 folders to LD_LIBRARY_PATH, or link with CANN's stub libraries.
    example: "libruntime.so: undefined reference to `drvMade'"

  - id: hint-chip-unsupported
    match:
      - 'support for {chip} is not implemented'
      - {regex: 'Cannot find option named .(?P<chip>Ascend\w+)', contains: 'Cannot find option named'}
      - {regex: '(?i)(not support|unsupport)\w* (on |in |for )?(this |the |current )*(soc|chip|platform)', contains: support}
      - {regex: '(?i)(soc ?version|chip ?type)\b[^.]{0,40}(not|un) ?support', contains: support}
    cause: ['This operator, call or compiler does not support the chip {chip}.', 'This operator or call does not support this chip.']
    fix: >-
      Check the chip in `npu-smi info` against those that the package supports, and install the build for that chip. If
      there is none, turn the feature off or use another chip.
    example: 'RuntimeError: support for Ascend910 is not implemented'

  - id: hint-ub-out-of-bounds
    match: [ub address out of bounds, UB address out of bounds, ub address is out of]
    cause: A vector instruction read or wrote past the end of the Unified Buffer (UB).
    fix: >-
      Add up the kernel's local buffers against the chip's UB, temporary space of library calls included, and check
      lengths, offsets and repeat counts. Smaller tiles often mend it; mssanitizer finds the line.
    example: 'VEC instruction error: the ub address out of bounds'

  - id: hint-gm-out-of-range
    match: [DDR address of the MTE instruction is out of range, MTE accesses an invalid GM address]
    cause: A kernel copied from or to an address outside its tensors in device memory.
    fix: Check the indices and shapes that the operator gets, and in a kernel of your own the offsets and lengths of its copies.
    example: 'RuntimeError: The DDR address of the MTE instruction is out of range'

  - id: hint-core-exception
    match:
      - 'vector core exception'
      - 'reason=[vector core'
      - 'aicore exception'
      - 'reason=[aicore'
      - 'there is an aivec error'
      - 'there is an aicore error'
      - 'Aicore kernel execute failed'
    unless: ['507015', '507035']
    cause: A kernel faulted on an AI Core, and a later call that waited for the device reported it.
    fix: >-
      Analyse the plog, by default under ~/ascend/log, which names the kernel and the fault. For a true stack, rerun
      with ASCEND_LAUNCH_BLOCKING=1 and no graph capture (--enforce-eager in vLLM).
    example: "EH9999: Inner Error!\n  rtDeviceSynchronize execute failed, reason=[vector core exception]"

  - id: hint-memory-pool-full
    match: [is more than total mem size, Memory not enough, "Device(id:…) memory isn't enough"]
    cause: The NPU's memory, as far as MindSpore may use it, is full.
    fix: Use a smaller batch, sequence or dtype, or more devices, or raise max_device_memory if the card has room.
    example: 'RuntimeError: alloc size : 300 is more than total mem size : 200.'

  - id: hint-device-not-initialised
    match:
      - {regex: 'Initialize:\S*(npu_sys_ctrl|compiler_depend)\S* NPU (function )?error.*507000', contains: 'Initialize:'}
      - {regex: 'Initialize:\S*npu_sys_ctrl\S* NPU error, error code is 500000', contains: 'Initialize:'}
    cause: The device did not start, as another process holds it or the driver does not fit CANN.
    fix: >-
      Check the card and its processes in `npu-smi info`, the container's devices, and the driver's version against
      CANN's.
    example: 'RuntimeError: Initialize:npu_sys_ctrl.cpp:9 NPU error, error code is 507000'

  - id: hint-device-not-opened
    match: ['Check param failed, dev can not be NULL', 'Failed to recognize Ascend chip']
    cause: The runtime could not open the NPU, or does not know its chip.
    fix: >-
      Check that `npu-smi info` works for this user, and in a container that the devices and the driver are mounted. Then
      check that the driver, CANN and any SDK on top were released for this chip and for each other.
    example: 'RuntimeError: Check param failed, dev can not be NULL!'

  - id: hint-tiling-not-registered
    match:
      - 'compile info not contain [_pattern]'
      - 'InitTilingParseCtx failed'
      - 'Failed to find func by type'
    cause: CANN found no tiling function for the operator, mostly as a custom operator's package is not loaded.
    fix: Source that package's set_env.bash, and import its Python module before the first NPU call. Build it again for this CANN.
    example: 'EZ9903: InitTilingParseCtx failed'

  - id: hint-cann-python-part
    match: {regex: 'No module named .(tbe|te|te_fusion|op_gen)\.', contains: 'No module named '}
    cause: CANN's own Python modules are not whole on the path, or those of another CANN release hide them.
    fix: Source the set_env.sh of one CANN release only, and uninstall any te or tbe that pip installed from another.
    example: "ModuleNotFoundError: No module named 'tbe.made'"

  - id: hint-paddle-place
    match: 'Place(npu:{id:number}) is not supported'
    cause: 'This process has no context for NPU {id}: it was given other cards, or Paddle''s NPU plugin did not load.'
    fix: Set the device to one of the cards that this process was given, and check that the start of the log loads the plugin.
    example: 'UnimplementedError: Place Place(npu:0) is not supported.'

  - id: hint-npu-smi-failed
    match: "['npu-smi', …returned non-zero"
    cause: The program's call of npu-smi failed, mostly as it names a card that this container does not have.
    fix: Run that command by hand, and compare its card with those in `npu-smi info`.
    example: "subprocess.CalledProcessError: Command '['npu-smi', 'info']' returned non-zero exit status 9."

  - id: hint-no-npu-implementation
    match: {regex: 'implementation for device (npu|xla)\S* not found', contains: implementation for device}
    cause: The installed build of this library has no NPU kernel for that operator.
    fix: Build the library from source with its NPU operators, in a release that has this one, or run it on the CPU.
    example: 'RuntimeError: made_impl: implementation for device npu:0 not found.'

  - id: hint-kv-slice-failed
    match: [Transfer slice failed with status, TRANSFER_FAIL]
    cause: Mooncake could not move a part of the KV cache to or from its peer, which is down, busy or out of reach.
    fix: Read the peer's log at that time and the plogs of both, and try `hccn_tool -i N -ping -g address IP` between their NPUs.
    example: 'E0302 08:00:00.000000 7 made.cpp:8] Transfer slice failed with status: 1'

  - id: hint-wrong-context
    match: [not in current ctx, not in current context, '@107003']
    cause: A stream or event was used while another device's context was current.
    fix: In the program, call aclrtSetDevice for the device that made it, in this thread, before it is used or destroyed.
    example: 'EE9999: Stream destroy failed, stream is not in current ctx, stream_id=2.'

  - id: hint-copy-address
    match: [from virtual to dma physical failed, 'rtMemcpy…invalid handle', 'rtMemcpy…invalid value']
    cause: A memory copy (aclrtMemcpy or aclrtMemcpyAsync) got an address, size or direction that does not fit its buffers.
    fix: Check that both buffers are still allocated and large enough, and that the copy's kind says which is on the device.
    example: "EL0003: The argument is invalid.\n  rtMemcpyAsync execute failed, reason=[driver error:invalid handle]"

  - id: hint-capture-resources
    match: ['CaptureBegin…207005', 'CaptureEnd…207005', 'capture_begin…207005']
    cause: The device ran out of streams or other resources while graphs were captured.
    fix: Capture fewer batch sizes (cudagraph_capture_sizes in vLLM), or run with no graph capture (--enforce-eager).
    example: 'RuntimeError: NPU function error: AclmdlRICaptureBegin(stream, mode), error code is 207005'

  - id: hint-atb-setup
    match: [raised from OperationSetup, {regex: '^setup failed!', contains: 'setup failed!'}]
    cause: An operator of the ATB library refused its shapes, dtypes or formats, or does not support this chip.
    fix: >-
      ATB's own log, by default under ~/ascend/log/atb or ~/atb/log, names the operator and the reason. Check also that
      the NNAL package has the version of CANN.
    example: 'RuntimeError: setup failed!'

  - id: hint-triton-placeholder
    where: {exception: TypeError}
    match: "'function' object is not subscriptable"
    cause: If the line launches a Triton kernel as `kernel[grid]`, Triton could not be imported, and a stand-in took its place.
    fix: >-
      Uninstall both triton and triton-ascend, install triton-ascend alone, and check that `import triton` works. On any
      other line, a function stands where a list or dict was meant.
    example: "TypeError: 'function' object is not subscriptable"

  - id: hint-mindspore-internal
    match: [caused by framework's unexpected error, Framework Unexpected Exception Raised]
    cause: MindSpore calls this a fault of its own, and not of your script.
    fix: Try the newest MindSpore that fits your CANN, or PyNative mode, and report it to MindSpore with a short script.
    example: "RuntimeError: The pointer is null.\nThis exception is caused by framework's unexpected error."

  - id: hint-npu-not-seen
    match:
      - No NPUs are available
      - No NPU devices
      - can only be used on CUDA or NPU
      - NPU is not available
      - npu is not available
      - torch_npu is not available
      - NPU not available
      - {regex: '(?i)no (ascend|npu) devices? (was |were |is |are )?(found|available|detected)', contains: evice}
      - Can't get ascend_hal device count
    cause: >-
      The process could not use any NPU. The devices or the driver are not mapped into the container, or torch_npu did
      not start.
    fix: >-
      Read any error above this one first. Then check `npu-smi info` and ASCEND_RT_VISIBLE_DEVICES in the same shell,
      and that `python3 -c "import torch, torch_npu; print(torch.npu.device_count())"` prints more than 0.
    example: 'RuntimeError: No NPUs are available'

  - id: hint-driver-not-mounted
    match:
      - {regex: 'lib(dcmi|drvdsmi_host|ascend_hal)\.so.*(cannot open|not found|No such)', contains: [libdcmi, libdrvdsmi, libascend_hal]}
      - DCMIError_LibraryNotFound
      - 'npu-smi: command not found'
      - "No such file or directory: 'npu-smi'"
      - 'npu-smi: not found'
      - npu-smi not found
      - 'unable to get driver config file'
    cause: The driver's libraries or tools are not in this container, or not on its paths.
    fix: >-
      Mount /usr/local/bin/npu-smi, /usr/local/dcmi and /usr/local/Ascend/driver from the host, or start the container
      with the Ascend Docker Runtime. Put the driver's lib64/common and lib64/driver on LD_LIBRARY_PATH.
    example: "FileNotFoundError: [Errno 2] No such file or directory: 'npu-smi'"

  - id: hint-cann-environment
    match:
      - {regex: '(ASCEND_(HOME_PATH|OPP_PATH|TOOLKIT_HOME|AICPU_PATH|HOME|INSTALL_PATH|CANN_PACKAGE_PATH)|ATB_HOME_PATH)(''$|.{0,40}(not (been )?(set|defined|found|configured|exist)|is empty|unset))', contains: [ASCEND_, ATB_HOME_PATH]}
      - {regex: '(?i)(set|source|run|execute) .{0,60}set_env\.sh', contains: set_env.sh}
      - {regex: '\b(atc|bisheng|ccec|msopgen)''?: (command )?not found', contains: not found}
      - {regex: 'No such file or directory: ''(atc|bisheng|ccec|msopgen)''', contains: No such file or directory}
      - {regex: 'ASCEND_(OPP|HOME|AICPU)_PATH\W* is invalid', contains: [ASCEND_, ATB_HOME_PATH]}
    unless: 'Solution:'
    cause: CANN's environment is not loaded in the shell or service that started this.
    fix: >-
      Source set_env.sh of the toolkit, by default /usr/local/Ascend/ascend-toolkit/set_env.sh, and of NNAL if ATB is
      used. sudo, systemd and Docker build steps do not inherit it.
    example: "KeyError: 'ASCEND_HOME_PATH'"

  - id: hint-stub-library
    match: ['@100039', {regex: '(?i)stub library cannot be used', contains: tub library}]
    cause: A link-time stub of a CANN library was loaded in place of the real one.
    fix: Take the folders named stub or devlib out of LD_LIBRARY_PATH, and source CANN's set_env.sh again.
    example: 'RuntimeError: aclInit failed, error code is 100039'

  - id: hint-acl-started-twice
    match: ['@100002', {regex: '(?i)repeat(ed)? (acl )?initiali[sz]', contains: nitiali}]
    cause: aclInit was called twice in one process, as when two libraries each start CANN.
    fix: >-
      Call it once, and take 100002 as success. If two libraries call it, such as torch_npu and an .om runner, give each
      a process of its own.
    example: 'RuntimeError: acl.init failed, ret=100002'

  - id: hint-compiler-not-started
    match:
      - GEInitialize failed
      - GELib::InnerInitialize failed
      - Init compiler failed
      - Failed to init tbe
      - Failed to initialize TeConfigInfo
      - OpsManager initialize failed
    cause: CANN's graph compiler did not start. Mostly it cannot import a Python package, or its environment is not loaded.
    fix: >-
      Source CANN's set_env.sh, and install decorator, attrs, psutil, scipy, sympy and "numpy<2" for the same Python.
      The plog's first ERROR line, by default under ~/ascend/log, names what failed.
    example: 'RuntimeError: GEInitialize failed.'

  - id: hint-cann-older-than-python
    match: PY_SSIZE_T_CLEAN macro must be defined
    cause: This native code predates Python 3.10, which refuses its calls.
    fix: If it is CANN's compiler, install a newer CANN, or use Python 3.9. Else upgrade the package that the traceback names.
    example: "SystemError: PY_SSIZE_T_CLEAN macro must be defined for '#' formats"

  - id: hint-offline-model-not-loaded
    match:
      - {regex: '(?i)(aclmdl(Load|Query)\w*|acl\.mdl\.load\w*|load (om )?model from (file|mem\w*))\W.{0,80}(fail|error)', contains: [aclmdl, acl.mdl.load, model from]}
      - '@145001'
      - '@145002'
      - '@145006'
      - '@545001'
    cause: >-
      The .om model could not be loaded. Its path is wrong, the file is cut short, or it was converted for another chip
      or by a newer CANN.
    fix: >-
      Check the path from the program's work folder, and the file's size. Convert it again with this machine's CANN and
      the --soc_version that `npu-smi info` shows. The plog, by default under ~/ascend/log, has the reason.
    example: 'RuntimeError: acl.mdl.load_from_file failed, ret=145002'

  - id: hint-offline-model-input
    match:
      - {regex: '(?i)input.{0,30}size.{0,60}(not (equal|match)|mismatch|bigger than|smaller than|less than).{0,40}(model|om\b|op size)', contains: size}
      - {regex: 'in size:\d+ needsize:\d+ not match', contains: ' needsize:'}
      - '@100017'
      - '@145012'
      - '@145013'
      - 'The input of the model does not match'
    cause: The input's size in bytes is not what the .om model was converted for.
    fix: >-
      Compare shape and dtype with ATC's --input_shape, and with AIPP, which takes uint8 images. For a dynamic model,
      set one of its listed sizes before each run.
    example: 'RuntimeError: User input size 1200 is bigger than model size 600'

  - id: hint-offline-model-run
    match: {regex: '(?i)(aclmdlExecute\w*|acl\.mdl\.execute\w*|execute model\S*\.om\S*) .{0,40}(fail|error)', contains: xecute}
    cause: >-
      The .om model failed as it ran. Mostly an input does not have the shape, dtype or value range that it was
      converted for, or an operator of it faulted.
    fix: >-
      Compare each input buffer with the model's description, and run it with the CANN release that converted it. The
      plog, by default under ~/ascend/log, names the operator.
    example: 'RuntimeError: acl.mdl.execute failed, ret=507011'

  - id: hint-jpeg-unsupported
    match:
      - 'not support progressive mode'
      - 'support huffman code only'
      - 'EOI segment of the stream'
      - {regex: '(?i)(jpeg|jpg)\w* .{0,30}(decode|header|format).{0,20}(fail|invalid|not support)', contains: [decode, header, format]}
    cause: >-
      The image is cut short, or is a kind of JPEG that the chip's decoder does not take, such as a progressive one.
    fix: Save it again as a baseline JPEG, or decode it on the CPU.
    example: '[ERROR] do not support progressive mode'

  - id: hint-video-stream-damaged
    match: 'input stream error, can''t decode'
    cause: The video stream has damaged or incomplete frames.
    fix: >-
      Play the source with another decoder. If it is sound, save what the program sends, and check that each call sends
      one whole frame.
    example: '[ERROR] input stream error, can''t decode'

  - id: hint-media-processing
    match: {regex: '(?i)\b(acldvpp|aclvdec|aclvenc|hi_mpi_|acl\.media\.)\w+.{0,60}(fail|error)', contains: [acldvpp, aclvdec, aclvenc, hi_mpi_, acl.media.]}
    cause: The media unit (DVPP) refused the call. It is strict about formats, sizes, strides and where buffers come from.
    fix: >-
      Allocate with acldvppMalloc or hi_mpi_dvpp_malloc, align width and height strides as the call's manual asks, and
      use baseline JPEG or an H.264 or H.265 stream that starts with a key frame. The plog names the argument.
    example: 'RuntimeError: acldvppJpegDecodeAsync failed, ret=100000'

  - id: hint-atc-chip-name
    match:
      - {regex: '(?i)soc_?version\W.{0,60}(invalid|not (found|exist|valid)|unknown)', contains: ersion}
      - {regex: '(?i)(invalid|unknown) soc_?version', contains: ersion}
    cause: The chip's name is not one that this CANN knows.
    fix: >-
      Write Ascend and then the whole name that `npu-smi info` shows, as in Ascend310P3 or Ascend910B4. A newer chip
      needs a newer CANN.
    example: 'ValueError: soc_version Ascend999 is invalid'

  - id: hint-atc-file
    match: ['@E13000', '@E13001', '@E13003', '@E10410', Failed to get real path of]
    cause: CANN could not find or read a file that it was given.
    fix: Give the whole path, and check that this user may read it. An ONNX model's external weights must lie beside it.
    example: 'E13000: Path[m.onnx] is not valid.'

  - id: hint-atc-model-unreadable
    match: ['@E13005', '@E10041', '@E16004', INVALID_PROTOBUF, 'DecodeError: Error parsing message']
    cause: The model file could not be parsed. It is cut short, is only a Git LFS pointer, or is of another format.
    fix: >-
      Check its size, and load it with Python's onnx. For ATC, --framework must fit the file: 5 is ONNX, 3 TensorFlow, 1
      MindSpore AIR and 0 Caffe.
    example: 'E13005: Failed to parse file m.onnx.'

  - id: hint-offline-model-damaged
    match: {regex: '(?i)(model|om) file .{0,30}invalid|invalid (om|model) file|magic (check|num\w*) .{0,20}(fail|invalid)', contains: [om file, model file, 'magic ']}
    cause: The model file is cut short, or is not of the kind that this call loads.
    fix: >-
      Compare its size and checksum with the source. CANN loads only an .om file, so convert an ONNX model with atc
      first.
    example: 'E19999: The model file is invalid'

  - id: hint-input-name-unknown
    match: 'Failed to find input {name} in input_shape'
    cause: The model has an input {name}, which the given shapes do not name.
    fix: Use the model's own input names in input_shape. Netron shows them.
    example: '[ERROR] Failed to find input x in input_shape made:1,3'

  - id: hint-single-op-model-missing
    match: ['MatchOpModel fail', 'failed to match model', '@100024']
    cause: No compiled single-operator model fits this call.
    fix: >-
      Compile the operator with exactly the type, shapes, dtypes, formats and attributes of the call, and put its .om
      file in the folder that the program gives to aclopSetModelDir.
    example: 'EH9999  [Match][OpModel]failed to match model'

  - id: hint-output-name-unknown
    match: 'is not output of graph'
    cause: The output that was named is not one of the model.
    fix: Look up the node's name in Netron, and give it to --out_nodes with its output's number, as in name:0.
    example: 'E19999: User specified tensor[made] is not output of graph.'

  - id: hint-mindx-plugin-missing
    match: 'can not find the element factory'
    cause: GStreamer could not load that plugin of the SDK.
    fix: >-
      Source the SDK's set_env.sh, check that the Python library that it needs is found, and delete
      ~/.cache/gstreamer-1.0.
    example: '[ERROR] can not find the element factory: mxpi_made'

  - id: hint-proto-registered-twice
    match: ['GeneratedDatabase()->Add', 'File already exists in database']
    cause: Two loaded libraries register the same protobuf file, mostly as parts of two CANN releases are mixed.
    fix: >-
      Source only one CANN's set_env.sh. If pip lists the package te, install it again from that CANN's lib64 folder.
    example: 'RuntimeError: CHECK failed: GeneratedDatabase()->Add(made, size):'

  - id: hint-atc-option
    match: ['@E10001', '@E10003', '@E10004', '@E10005', '@E10007']
    cause: An option of the conversion is missing, or has a value that this model or CANN release does not take.
    fix: Change the option that the message names, as its reason says. `atc --help` lists this release's values.
    example: 'E10001: Value [x] for parameter [--made] is invalid.'

  - id: hint-graph-added-twice
    match: Graph ID already exist
    cause: The program gave the graph engine a graph that it had already built.
    fix: Make a new graph object for each build, and keep the built model instead of building it again.
    example: '[ERROR] ErrorNo: 1(Graph ID already exist.)'

  - id: hint-atc-shape-option
    match: ['@E10002', '@E10009', '@E10011', '@E10018', '@E10019', '@E10031', '@E10040', '@E10045', '@E10049']
    cause: ATC's shape options do not fit the model or each other.
    fix: >-
      Write --input_shape="name:1,3,224,224;name2:1,8" in quotes, with the model's own names and number of axes. Write
      -1 only on the axes that one dynamic option, such as --dynamic_batch_size, fills in.
    example: 'E10002: Value for --input_shape is not valid.'

  - id: hint-aipp-settings
    match:
      - '@E10052'
      - '@EH0005'
      - {regex: '(?i)aipp.{0,60}(invalid|fail|must|should)', contains: ['aipp ', AIPP]}
    cause: The AIPP settings do not fit the model's input.
    fix: >-
      In the file given with --insert_op_conf, check input_format, and that the size after crop and padding equals the
      model's height and width.
    example: 'E10052: The AIPP configuration is invalid.'

  - id: hint-shape-inference
    match:
      - {regex: '(?i)infer ?shape\w*.{0,60}fail', contains: hape}
      - {regex: '(?i)(fail\w*|call) .{0,20}infer ?shape', contains: hape}
    unless: k-axis
    cause: An operator's output shape could not be worked out, as its inputs' shapes do not fit it.
    fix: >-
      Check the shapes that reach the operator named there. In a conversion, compare --input_shape with the model, and
      try a static export that onnxsim has simplified.
    example: |
      E89999: Inner Error!
      E89999: Call InferShapeAndType for node:Concat_3(ConcatD) failed

  - id: hint-mindspore-getnext
    match: [GetNext error may be caused by, {regex: 'GetNext-op\d+', contains: GetNext-op}]
    cause: The device waited in vain for the next batch, so the data pipeline is too slow, failed or ended early.
    fix: Iterate over the data set alone to see its error and speed, or train with dataset_sink_mode=False.
    example: 'RuntimeError: Run task failed at Default/GetNext-op3'

  - id: hint-mindspore-dataset
    match:
      - Exception thrown from dataset pipeline
      - Exception thrown from user defined Python function in dataset
      - Exception thrown from PyFunc
    cause: The data pipeline raised an error, mostly for a bad sample, a wrong path, or samples of unequal shapes in a batch.
    fix: >-
      Read the Python or dataset message below that line, and iterate over the data set alone with
      num_parallel_workers=1 to find the sample.
    example: 'RuntimeError: Exception thrown from dataset pipeline.'

  - id: hint-mindspore-no-kernel
    match:
      - Can not select a valid kernel info
      - Can not find any available kernel info
      - {regex: '(?i)(select|match)\w* .{0,30}(kernel|operator).{0,20}fail', contains: [select, match]}
      - {regex: 'Unsupported op \[?\w+\]? on Ascend', contains: Unsupported op}
      - Kernel select failed
    cause: MindSpore has no Ascend kernel for that operator with these dtypes.
    fix: >-
      Cast its inputs to float16, float32 or int32, or to a type that the message lists. If no type works, replace the
      operator, or use the MindSpore version that the model names.
    example: 'TypeError: Can not select a valid kernel info for [Made] in AI CORE'

  - id: hint-mindspore-operator-input
    where: {exception: [TypeError, ValueError]}
    match: {regex: 'For (primitive ?\[|'')(?P<primitive>[A-Z]\w+)[\]''],? .*(must|should)', contains: 'For '}
    cause: The MindSpore operator {primitive} got a dtype, shape or value that it does not take.
    fix: >-
      Cast or reshape its input as the message asks; MindSpore does not promote types as PyTorch does. If the model is
      not yours, use the MindSpore version that it names.
    example: 'TypeError: For primitive[MatMul], the input types must be the same.'

  - id: hint-mindspore-device-start
    match:
      - Ascend kernel runtime initialization failed
      - Ascend device context init failed
      - Malloc device memory failed, free memory size
    cause: >-
      MindSpore could not start on the device. Mostly another process, such as a second notebook, holds its memory, or
      the device number is wrong.
    fix: >-
      Look at `npu-smi info`, end that process or choose a free device_id. The lines under "Ascend Error Message" give
      CANN's reason.
    example: 'RuntimeError: Ascend kernel runtime initialization failed.'

  - id: hint-onnxruntime-graph
    match: [aclgrphBuildModel, aclgrphParseONNX]
    cause: CANN could not build the model as one graph, mostly for an operator, opset or dynamic shape that it lacks.
    fix: >-
      Export it with static shapes and a lower opset, or replace the node; atc names it. In ONNX Runtime, you can also
      set the provider option enable_cann_graph to False.
    example: 'RuntimeError: CANN Graph error executing ge::aclgrphBuildModel(graph)'

  - id: hint-onnxruntime-operator
    match: {regex: 'CANN (error executing|failure).*aclopCompileAndExecute', contains: aclopCompileAndExecute}
    cause: >-
      CANN could not compile or run a single operator for ONNX Runtime. Its compiler may lack a Python package, or the
      operator may not take these inputs.
    fix: >-
      The plog's first ERROR line, by default under ~/ascend/log, says which. Source CANN's set_env.sh, and use the CANN
      release that this onnxruntime-cann names.
    example: 'RuntimeError: CANN error executing aclopCompileAndExecute(name)'

  - id: hint-paddle-operator
    match: {regex: 'ACL error, the error code is ?: ?(500002|100000|500001)', contains: 'ACL error, the error code is'}
    cause: >-
      CANN could not compile or run an operator for Paddle. Its compiler may lack a Python package, or the operator may
      not take these inputs on this chip.
    fix: >-
      The plog's first ERROR line, by default under ~/ascend/log, says which. Try FLAGS_npu_jit_compile=false, and use
      the CANN release or image that this paddle-custom-npu names.
    example: 'OSError: (External) ACL error, the error code is : 500002.'

  - id: hint-attention-lengths
    match:
      - {regex: '(?i)actual.?seq\w*.?len.*(must|should|invalid|not )', contains: ctual}
      - {regex: '(?i)(must|should) .*actual.?seq\w*.?len', contains: ctual}
    cause: >-
      The sequence lengths given to the fused attention operator do not fit its tensors, as when a batch was padded and
      the lengths were not.
    fix:
      - when: {framework: vllm}
        text: >-
          Try --enforce-eager, and no speculative decoding, as both pad batches. Use the CANN release that your
          vllm-ascend names, and report it there if it stays.
      - when: {framework: sglang}
        text: Try --disable-cuda-graph, and no speculative decoding, as both pad batches. Report it to sglang if it stays.
      - >-
        Give one length for each sequence; in the TND layout they are running sums that end at the number of tokens. In
        a server, try without graph capture and speculative decoding.
    example: 'RuntimeError: call aclnnMadeAttention failed, detail:EZ1001: actualSeqLengths must have 4 entries'

  - id: hint-attention-limits
    match: {regex: 'aclnn\w*(Flash|Infer)Attention\w* failed', contains: Attention}
    unless: ['507015', '507035', '207001', '507057', '507011']
    cause: The fused attention operator does not take this head size, mask, layout or dtype on this chip and CANN release.
    fix:
      - when: {framework: vllm}
        text: >-
          Use the CANN release that your vllm-ascend names, and check that it lists this model. Try --enforce-eager, and
          no speculative decoding or quantized KV cache.
      - when: {framework: sglang}
        text: Use the CANN release that your sglang names. Try --disable-cuda-graph, and no speculative decoding.
      - >-
        The error's text or the plog names the limit. In transformers, attn_implementation="eager" avoids the operator;
        else try a newer CANN with its torch_npu.
    example: 'RuntimeError: call aclnnFlashAttentionScore failed, error code is 161002'

  - id: hint-expert-exchange
    match: {regex: 'aclnn(MoeDistribute|DispatchFFN)\w* failed', contains: aclnn}
    unless: ['507015', '507035', '207001']
    cause: >-
      The fused operator that exchanges tokens between experts refused its settings. It supports only some chips,
      numbers of ranks and batch sizes, and needs a large HCCL buffer.
    fix: >-
      Compare the expert parallel size and the largest batch with the limit in the error's text or the plog, and raise
      HCCL_BUFFSIZE on every rank. Else run without expert parallelism.
    example: 'RuntimeError: call aclnnMoeDistributeDispatchV2 failed, error code is 561002'

  - id: hint-matmul-inner-size
    match:
      - k-axis of the two inputs are different
      - {regex: '(?i)\bk[ -](axis|dim\w*|value).{0,50}(not (equal|match|the same)|must be (equal|the same)|different)', contains: [k-axis, k axis, k value, k-value, k dim, k-dim]}
    cause: The two inputs of a matrix product differ in their inner size, so the activations do not fit that layer's weight.
    fix: >-
      Print both shapes at that call. In a framework, check that the weights fit the model's config, quantization and
      parallel sizes, and that this release supports the model.
    example: 'RuntimeError: call aclnnMatmul failed, detail:EZ1001: The k-axis of the two inputs are different.'

  - id: hint-too-many-axes
    match: {regex: '(?i)(larger|greater|more) than 8\b.{0,12}dim|dim.{0,40}(larger|greater|more) than 8\b', contains: than 8}
    cause: Most NPU operators take tensors of at most 8 axes.
    fix: Merge neighbouring axes before that call, or do that step on the CPU, as image preprocessing can be.
    example: 'RuntimeError: call aclnnInplaceCopy failed, detail:EZ1001: The self tensor cannot be larger than 8 dimensions.'

  - id: hint-bf16-not-detected
    match: "Your setup doesn't support bf16"
    cause: >-
      transformers found no device with bfloat16, mostly as it sees no NPU at all; the 310P and the first 910 also lack
      it.
    fix: Check that torch.npu.is_available() is True in this shell. If so, upgrade transformers, or train in float16.
    example: "ValueError: Your setup doesn't support bf16/gpu."

  - id: hint-npu-not-listed
    match:
      - {regex: '(?i)(unsupported|not support\w*|invalid) .{0,30}device.{0,12}\bnpu\b', contains: evice}
      - {regex: '(?i)device (type )?.?npu.? is not supported', contains: is not supported}
      - "supported devices: ['cuda'"
    cause: This call knows only some kinds of device, and the NPU is not among them in this release.
    fix: >-
      Turn that option off, such as a fused optimizer, or do the step on the CPU. Check that torch_npu is imported
      first, and try a newer release of the package.
    example: "RuntimeError: User specified an unsupported autocast device_type 'npu'"

  - id: hint-dtype-lacking
    match:
      - {regex: '(?i)(complex(64|128)?|float64|double|float8\w*|fp8\w*|bfloat16|bf16)\b[^=]{0,40}(not|n''t|un) ?(been |yet |currently )?support', contains: support}
      - {regex: '(?i)(not|n''t|un) ?support\w*.{0,40}\b(DT_|torch\.)?(complex(64|128)?|float64|double|float8\w*|fp8\w*|bfloat16|bf16)\b', contains: support}
    unless: [unsupported ScalarType, dtype cast]
    cause: >-
      This chip or operator lacks that dtype. The 310P and the first 910 lack bfloat16, A2 and A3 lack FP8, and many
      operators lack float64 and complex types.
    fix: >-
      Use float16 or float32 there, also in the model's config or the --dtype option. Convert FP8 weights to bfloat16
      first, or do that one step on the CPU.
    example: 'RuntimeError: Float8_e4m3fn has not been supported'

  - id: hint-operator-not-on-npu
    match: {regex: 'Could not run ''(?P<name>[\w:.]+)'' with arguments from the ''(?P<backend>\w+)'' backend', contains: Could not run '}
    cause:
      - when: {backend: CPU}
        text: The operator {name} got a tensor on the CPU, and has no kernel there.
      - when: {backend: CUDA}
        text: The code asks for {name} on CUDA, which this PyTorch lacks.
      - The operator {name} has no kernel for the back end {backend}.
    fix:
      - when: {backend: CPU}
        text: Move the model and its inputs to the NPU before that call.
      - when: {backend: CUDA}
        text: Use the device "npu" there.
      - >-
        Run that step on the CPU, use dense tensors in place of sparse or quantized ones, or install a newer torch_npu
        or the NPU build of the package that has it.
    example: "NotImplementedError: Could not run 'made::pool' with arguments from the 'PrivateUse1' backend."

  - id: hint-capture-failed
    match: [Capture cuda graph failed, Capture npu graph failed]
    unless: out of memory
    cause: >-
      A call failed while sglang captured its graphs. The stock list of solutions below it is mostly about memory, and
      may not apply.
    fix: >-
      Run with --disable-cuda-graph. If that works, the operator cannot be captured with this CANN and torch_npu; if
      not, the error is then shown at its true place.
    example: 'Exception: Capture cuda graph failed: made'

  - id: hint-capture-state
    match:
      - '@107024'
      - '@107026'
      - '@107028'
      - '@107029'
      - '@107033'
      - '@107034'
      - 'not permitted when a stream is capturing'
    cause: A call was made that graph capture does not allow at that point.
    fix: >-
      Run with no graph capture (--enforce-eager in vLLM, --disable-cuda-graph in sglang), and use the CANN and
      torch_npu that your framework's release names.
    example: 'RuntimeError: NPU function error: AclmdlRICaptureEnd(stream), error code is 107033'

  - id: hint-runtime-lacks-call
    match:
      - '@207000'
      - '@EE1005'
      - {regex: '(?i)failed to find function \w+', contains: find function}
      - reason=[feature not support
    unless: rtGetDevMsg
    cause: The installed CANN, the driver or this chip lacks a call that the program makes.
    fix: >-
      Install the CANN release and the driver that your framework's version names; a container uses the host's driver.
      If they fit, this chip lacks the feature, so turn it off.
    example: 'RuntimeError: Failed to find function aclrtMadeCall'

  - id: hint-hccl-start
    match: {regex: '[Hh]cclCommInit\w* fail', contains: cclCommInit}
    cause: The ranks could not form their HCCL group, as a peer is absent, or a device, address or port cannot be used.
    fix: >-
      Analyse the plog of every rank, by default under ~/ascend/log. End leftover jobs (`npu-smi info`), and across
      machines check HCCL_SOCKET_IFNAME, the rank table and `hccn_tool -i N -tls -g`.
    example: 'RuntimeError: HcclCommInitRootInfo fail, error:2'

  - id: hint-rank-table
    match: {regex: '(?i)(invalid|fail|error|not ).{0,60}rank_?table|rank_?table.{0,60}(invalid|fail|error|not )', contains: able}
    cause: The rank table is missing or unreadable, or does not describe these machines.
    fix: >-
      Check its path, owner and mode (640), that each device_ip is what `hccn_tool -i N -ip -g` shows, and that all
      machines have the same file.
    example: 'ValueError: device_ip is invalid in ranktable file'

  - id: hint-operator-not-compiled
    match:
      - Single op compile failed
      - Failed to compile node
      - Failed to pre-compile
      - {regex: 'Compile op\[[^\]]+\] failed', contains: 'Compile op['}
    cause: CANN's compiler refused that operator with these shapes, dtypes or attributes.
    fix: >-
      The plog, by default under ~/ascend/log, has the compiler's reason. Check that CANN is the release that your
      framework names, and try another dtype, static shapes or a newer CANN.
    example: 'RuntimeError: Single op compile failed, op: made_0'

  - id: hint-runtime-not-started
    match:
      - {regex: '\b(aclInit|acl\.init|aclrtSetDevice|acl\.rt\.set_device|aclrtGetDeviceCount)\b.{0,60}(fail|error)', contains: [aclInit, acl.init, aclrtSetDevice, set_device, aclrtGetDeviceCount]}
    unless: '500001'
    cause: >-
      CANN could not open the device. It is not mapped into the container, another container holds it, or the driver
      does not fit this CANN.
    fix: >-
      Check that `npu-smi info` works in the same shell and as the same user, and compare the driver's version with the
      one that this CANN asks for. The plog, by default under ~/ascend/log, has the driver's answer.
    example: 'RuntimeError: NPU function error: aclInit, error code is 507000'

  - id: hint-device-number
    match:
      - Invalid device id
      - Invalid device argument
      - invalid device ordinal
      - {regex: '(?i)local_?rank.{0,30}out of (bounds|range)', contains: 'out of '}
      - {regex: 'local_world_size .*number of visible devices', contains: 'local_world_size'}
    cause: The program asks for a device number that it cannot see. The visible devices are numbered from 0.
    fix: Start no more ranks on a machine than ASCEND_RT_VISIBLE_DEVICES and the container give it.
    example: 'AssertionError: Invalid device id'

  - id: hint-kernel-not-found
    match: ['@561103', '@561000']
    cause: >-
      CANN could not find or launch a kernel for that operator. Mostly the operator package is missing or is for another
      chip or release, or this chip lacks the dtype.
    fix: >-
      Install the kernels (ops) package for this chip, of the toolkit's version, and try float16 in place of bfloat16 on
      a 310P or a first 910. The plog, by default under ~/ascend/log, says which it is.
    example: 'RuntimeError: call aclnnCast failed, error code is 561103'

  - id: hint-null-argument
    match: '@161001'
    unless: EZ1001
    cause: >-
      The operator was given a null pointer, such as a tensor that was never made, or its custom package is not loaded.
    fix: >-
      Check each tensor and output argument of that call. For a custom operator, source its vendor package's
      set_env.bash. The plog, by default under ~/ascend/log, names the argument.
    example: 'aclnnMadeGetWorkspaceSize failed. ERROR: 161001'

  - id: hint-collective-failed
    match: {regex: 'HCCL function error: (?P<call>[Hh]ccl(All|Broad|Reduce|Send|Recv|Batch|Scatter)\w*)', contains: 'HCCL function error: '}
    cause: HCCL could not carry out {call}, as a peer failed or cannot be reached, or it refused an argument.
    fix: >-
      Analyse the output and plogs of all ranks together, by default under ~/ascend/log, for the first error and its EI
      code.
    example: 'RuntimeError: HCCL function error: HcclAllReduce(made), error code is 4'

  - id: hint-mindspore-cluster
    match:
      - collective communication initialization failed
      - Distributed Communication has not been inited
      - Failed to connect to the meta server node
      - The total number of timed out node is
      - Failed to register the compute graph node
      - 'Failed to fetch the unique id'
    cause: MindSpore's workers did not form their cluster, or one of them left it.
    fix: >-
      Read the scheduler's and each worker's log for the first error. Start the job with msrun, call init() before any
      collective, and check the number of workers and the master's address and port.
    example: 'RuntimeError: Ascend collective communication initialization failed.'

  - id: hint-mindspore-graph-syntax
    match:
      - 'Unsupported statement'
      - 'In JIT strict mode'
      - 'not supported in graph mode'
      - 'Can''t find OpAdapter for'
      - 'Cannot get adapter for'
      - 'Type Join Failed'
    cause: MindSpore's graph mode does not take this construct or operator, or a name in it is not set on every path.
    fix: >-
      Run in PyNative mode to see whether the code itself works. Then rewrite that line with MindSpore's operators, or
      move it out of construct.
    example: "RuntimeError: Unsupported statement 'Try'."

  - id: hint-stopped-for-recovery
    match: FORCE STOP
    cause: The device's tasks were stopped on purpose, as a fault recovery does after another rank or card has failed.
    fix: Analyse the logs of all machines together, for the fault that set off the recovery.
    example: 'RuntimeError: FORCE STOP.'

  - id: hint-runtime-under-operator
    match: '@361001'
    cause: A runtime call under that operator failed, often because an earlier kernel had faulted or memory ran out.
    fix: >-
      Analyse the plog, by default under ~/ascend/log, for the first error. For a true stack, rerun with
      ASCEND_LAUNCH_BLOCKING=1 and no graph capture.
    example: 'RuntimeError: call aclnnAdd failed, error code is 361001'

  - id: hint-driver-refused
    match: '@507899'
    cause: >-
      The driver refused a call. The device is in a bad state or short of a resource, or the driver is older than this
      CANN needs.
    fix: >-
      Check `npu-smi info -t health -i N` and `dmesg`, end leftover processes, and compare the driver's version with
      CANN's. The plog, by default under ~/ascend/log, names the driver's call.
    example: 'RuntimeError: NPU error, error code is 507899'

  - id: hint-task-failed
    general: true
    where: {code: ['507000', '507001', '507012']}
    unless: [aclInit, aclrtSetDevice]
    cause: A task that was queued earlier failed or did not report back, and this code does not say which or why.
    fix: >-
      Analyse the whole log folder, by default ~/ascend/log, with its device logs. For a true stack, rerun with
      ASCEND_LAUNCH_BLOCKING=1 and no graph capture. If any job fails so on this card, check `npu-smi info -t health -i
      N`.
    example: 'RuntimeError: ACL stream synchronize failed, error code:507001'

  - id: hint-runtime-argument
    match: '@107000'
    cause: >-
      The runtime refused an argument, such as a pointer, size, stream or kernel binary, or does not support that use on
      this chip.
    fix: >-
      In your own code, check that call's arguments. In a framework, use the CANN release and driver that it names for
      this chip. The plog, by default under ~/ascend/log, names the argument.
    example: 'RuntimeError: NPU function error: aclrtMadeCall, error code is 107000'

  - id: hint-atb-model
    match: {regex: '(?i)(setup|execute) fail, enable log', contains: enable log}
    cause: >-
      An operator of the ATB model refused its inputs or failed, mostly for a dtype or shape that this chip does not
      take, or for lack of memory.
    fix: >-
      Turn on the logs as the message says, and analyse the first error there. On a 310P, set torch_dtype to float16 in
      the model's config.json.
    example: 'RuntimeError: MadeModel setup fail, enable log'

  - id: hint-mindspore-launch
    match: [Sync stream failed, Sync stream error, SyncStream failed, Launch kernel failed, Run task for graph]
    cause: A kernel failed on the device, or the device never started, and MindSpore reported it at a later step.
    fix: >-
      Read the lines under "Ascend Error Message", or analyse the plog, by default under ~/ascend/log. To find the call,
      rerun in PyNative mode with pynative_synchronize=True.
    example: 'RuntimeError: Sync stream failed:Ascend_0'

  - id: hint-mindspore-compile
    match: {regex: 'Compile graph \S+ failed', contains: Compile graph}
    cause: CANN could not compile MindSpore's graph, mostly for an operator that it lacks with these dtypes or shapes.
    fix: >-
      Read the lines under "Ascend Error Message" for the operator. Use the CANN release that this MindSpore names, or
      try PyNative mode.
    example: 'RuntimeError: Compile graph kernel_graph_0 failed.'

  - id: hint-mindspore-compiler-process
    where: {package: mindspore}
    match: Response is empty
    cause: >-
      MindSpore's helper process for compiling operators ended, mostly as it could not import CANN's Python packages or
      was killed for memory.
    fix: Source CANN's set_env.sh, check that `python3 -c "import te"` works, and read that process's own error above.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/mindspore/a.py", line 3, in f
      RuntimeError: Response is empty
