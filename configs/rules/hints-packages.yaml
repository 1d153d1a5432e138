# Causes and fixes for Python packages that are missing or do not fit each other. The first that fits is used.
hints:
  - id: hint-package-shadowed
    match: {regex: 'cannot import name .* from ''(?P<name>[\w.]+)'' \(unknown location\)', contains: (unknown location)}
    cause: 'Python took a plain folder for the package {name}: a source checkout in the work folder, or what an uninstall left.'
    fix: >-
      Run from another folder, and print its `__path__` to see which one is used. Delete a leftover folder, and install
      the package again.
    example: "ImportError: cannot import name 'Made' from 'made' (unknown location)"

  - id: hint-circular-import
    match: partially initialized module
    cause: A module was used before its import had ended. A file of yours may have a package's name, or its first import failed.
    fix: >-
      Read any error above this one. Rename files and folders in the work folder that are named like a package, and
      install the package again if it stays.
    example: "AttributeError: partially initialized module 'made' has no attribute 'x'"

  - id: hint-vllm-cuda-path
    match:
      - {regex: '''_OpNamespace'' ''_(moe_|rocm_)?C(_cache_ops)?'' object has no attribute', contains: _OpNamespace}
      - No module named 'vllm._C'
      - No module named 'vllm.vllm_flash_attn
    cause: vLLM took its path for GPUs, whose compiled operators an NPU installation does not have.
    fix: >-
      Check that vllm-ascend is of vLLM's version, and that the log says its plugin is activated. transfer_to_npu also
      causes this, as it makes tensors look like CUDA's. Else this model or feature is not yet ported.
    example: "AttributeError: '_OpNamespace' '_C' object has no attribute 'made'"

  - id: hint-gpu-only-package
    match:
      - {regex: 'No module named ''(?P<name>flash_attn|xformers|flashinfer|deep_gemm|sgl_kernel|cupy|pynvml|cuda|transformer_engine|amp_C|fused_\w+_cuda|causal_conv1d|mamba_ssm|tensorrt)\w*[''.]', contains: No module named '}
      - {regex: '\b(?P<name>flash_attn)\b.{0,30}(not installed|Run `pip)', contains: flash_attn}
      - FlashAttention2 has been toggled on
      - {regex: '(?P<name>lib(cuda|cudart|cublas|cudnn|nvidia-ml|nccl|nvrtc|torch_cuda|c10_cuda)\w*\.so)[\d.]*(: cannot open|.{0,20}not found)', contains: [': cannot open', not found]}
      - NVMLError
    cause:
      - The code took a path for NVIDIA GPUs, which needs {name}.
      - The code took a path for NVIDIA GPUs.
    fix: >-
      Turn that feature off, as with attn_implementation="sdpa" or "eager", or use the project's version for NPUs.
      Uninstall GPU builds that pip brought in, and take the CPU builds of torch, torchvision and torchaudio.
    example: "ModuleNotFoundError: No module named 'flash_attn'"

  - id: hint-bitsandbytes
    where: {exception: [ImportError, ModuleNotFoundError, PackageNotFoundError, RuntimeError]}
    match: bitsandbytes
    cause: 4-bit or 8-bit loading needs bitsandbytes, whose usual build is for NVIDIA GPUs.
    fix: Turn that quantization off, or build bitsandbytes with its back end for NPUs as your framework's guide describes.
    example: 'ImportError: Using `bitsandbytes` 4-bit quantization requires a newer version'

  - id: hint-gpu-only-library
    where: {package: [bitsandbytes, transformer_engine, flash_attn, xformers, auto_gptq, awq, flashinfer]}
    cause: '{package} is written for NVIDIA GPUs, and mostly does not run on NPUs.'
    fix: Turn off the feature that uses it and uninstall it, or install its port for Ascend if your framework names one.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/xformers/a.py", line 3, in f
      RuntimeError: made

  - id: hint-cuda-call
    match:
      - {regex: 'module ''torch\._C'' has no attribute ''_cuda', contains: has no attribute '_cuda}
      - {regex: '(?i)(cuda|gpu)s? (is |are )?(not available|required)|No (CUDA )?GPUs? (are available|found)|requires? (a )?(CUDA|GPU)|must be a CUDA tensor|only (supported|available) on (CUDA|GPU)', contains: [CUDA, 'gpu ', gpus, ' GPU']}
      - Expected a cuda device
      - Torch not compiled with CUDA
      - "Invalid device string: 'cuda"
      - can only be used on CUDA
      - PyTorch is not linked with support for cuda
    cause: The code asks for a CUDA device, and this machine has NPUs.
    fix: >-
      Set its device to "npu", or turn off the feature that needs CUDA. `from torch_npu.contrib import transfer_to_npu`
      at the start redirects most calls, but not compiled GPU kernels.
    example: "AttributeError: module 'torch._C' has no attribute '_cuda_setDevice'"

  - id: hint-torch-npu-other-release
    match:
      - {regex: 'module ''torch(_npu[\w.]*|\.npu[\w.]*)'' has no attribute ''(?P<name>\w+)''', contains: has no attribute}
      - {regex: 'cannot import name ''(?P<name>\w+)'' from ''torch_npu', contains: from 'torch_npu}
    cause: The installed torch_npu lacks {name}, so the caller was written for an older or a newer release of it.
    fix:
      - >-
        The caller is {library_source}. Install the torch_npu that its release names, to the exact post or dev version,
        with its torch and CANN.
      - >-
        Look up what this torch_npu calls {name}, and change the call at {source}; old calls are removed, and new ones
        added. Else install the release that the script was written for.
      - Install the torch_npu that your framework's release names, to the exact post or dev version, with its torch and CANN. In your own script, look up what this release calls it.
    example: "AttributeError: module 'torch_npu' has no attribute 'npu_made'"

  - id: hint-compiled-part-missing
    match: {regex: 'No module named ''(?P<name>\w+)\.(\w+\.)*(_C|_ext|\w+_C|_c_\w+)''', contains: No module named '}
    cause: The compiled part of {name} is missing. Python took its source folder for the package, or it was not built.
    fix: >-
      Run from another folder than its checkout. Else build it again with CANN's set_env.sh sourced, and read the
      build's output for errors.
    example: "ModuleNotFoundError: No module named 'made._C'"

  - id: hint-cann-dependency
    match: {regex: 'No module named ''(?P<name>decorator|attr|sympy|scipy|psutil|absl|cloudpickle|synr|tornado|ml_dtypes)''', contains: No module named '}
    cause: The Python that runs the job lacks {name}. CANN's tools need it, and do not install it.
    fix: >-
      With that Python, run `python3 -m pip install decorator attrs sympy scipy psutil absl-py cloudpickle tornado
      ml-dtypes`, and {name} if it is not among them.
    example: "ModuleNotFoundError: No module named 'decorator'"

  - id: hint-cann-module
    match: {regex: 'No module named ''(?P<name>hccl|topi|te_fusion|op_test_frame|llm_datadist|auto_tune|atb_llm|mindie_llm|torch_atb)[''.]', contains: No module named '}
    cause: "{name} comes with an Ascend package and not from pip, and that package's environment is not loaded."
    fix: Source the set_env.sh of CANN, and of NNAL, ATB Models or MindIE if you use them. Only add to PYTHONPATH after that.
    example: "ModuleNotFoundError: No module named 'atb_llm'"

  - id: hint-ascend-package-missing
    match: {regex: 'No module named ''(?P<name>torch_npu|dlinfer|vllm_ascend|mindspeed|sgl_kernel_npu|torchair|ais_bench|aclruntime|deep_ep|mooncake|apex|megatron)''', contains: No module named '}
    cause: '{name} is not installed for the Python that runs the job.'
    fix:
      - when: {name: torch_npu}
        text: Install the torch-npu whose version starts with that of torch.
      - when: {name: dlinfer}
        text: Install dlinfer-ascend, of the version that your LMDeploy names.
      - when: {name: vllm_ascend}
        text: Install the vllm-ascend that has vLLM's version.
      - when: {name: torchair}
        text: Import torch_npu first, as torchair comes inside it.
      - >-
        Install its build for Ascend as your framework's guide describes, or use the framework's image. A package of
        that name on PyPI may be another one, or for GPUs.
    example: "ModuleNotFoundError: No module named 'dlinfer'"

  - id: hint-python-built-without
    match: {regex: 'No module named ''(?P<name>_(lzma|bz2|sqlite3|ssl|ctypes|tkinter|curses))''', contains: No module named '_}
    cause: This Python was compiled without the library behind {name}.
    fix: Install that library's development package and build Python again, or use a Python from conda or the system.
    example: "ModuleNotFoundError: No module named '_lzma'"

  - id: hint-setuptools-missing
    match: {regex: 'No module named ''(pkg_resources|distutils)''', contains: No module named '}
    cause: Newer Python and setuptools no longer have that module.
    fix: Run `pip install "setuptools<80"`.
    example: "ModuleNotFoundError: No module named 'pkg_resources'"

  - id: hint-submodule-missing
    match: {regex: 'No module named ''(?P<parent>\w+)\.(?P<name>[\w.]+)''', contains: No module named '}
    cause: '{parent} is there, and this version of it has no module {name}. The importing code was written for another version.'
    fix: >-
      Install the version of {parent} that the importing project names, and check that no folder of that name in the
      work folder hides it.
    example: "ModuleNotFoundError: No module named 'made.parts'"

  - id: hint-numpy-2
    match:
      - was removed in the NumPy 2
      - numpy.dtype size changed
      - numpy.core.multiarray failed to import
      - compiled using NumPy 1.x
      - _ARRAY_API not found
      - Numpy is not available
      - No module named 'numpy._core
      - 'numpy.ndarray size changed'
    cause: A package was built or written for another major version of NumPy, mostly for NumPy 1 while 2 is installed.
    fix: >-
      Run `pip install "numpy<2"`, which CANN before 9.0 needs too. If NumPy 1 is installed already, install the failing
      package's build for it.
    example: 'ValueError: numpy.dtype size changed, may indicate binary incompatibility.'

  - id: hint-protobuf-version
    match:
      - Descriptors cannot
      - {regex: 'cannot import name ''\w+'' from ''google\.protobuf', contains: google.protobuf}
      - Protobuf Gencode/Runtime
    cause: Generated protobuf code does not fit the installed protobuf.
    fix: Install the protobuf version that the failing package requires; old code needs 3.20.
    example: 'TypeError: Descriptors cannot be created directly.'

  - id: hint-torchvision-version
    match:
      - {regex: 'operator torchvision::\w+ does not exist', contains: 'torchvision::'}
      - Couldn't load custom C++ ops
      - {regex: 'libtorchaudio\S*: undefined symbol|Could not load this library: \S*torchaudio', contains: torchaudio}
    cause: torchvision or torchaudio was built for another torch, or for CUDA.
    fix: Install their CPU builds of the release that goes with your torch, without letting pip replace torch.
    example: 'RuntimeError: operator torchvision::nms does not exist'

  - id: hint-opencv-display
    match: {regex: 'lib(GL|gthread-2\.0|glib-2\.0|xcb)\.so[\d.]*: cannot open', contains: cannot open}
    cause: A graphics library is missing from this image. Mostly OpenCV wants it.
    fix: Replace opencv-python with opencv-python-headless, or install the system's libGL and glib packages.
    example: 'ImportError: libGL.so.1: cannot open shared object file: No such file or directory'

  - id: hint-atb-version
    match: {regex: 'undefined symbol: _ZN?K?(3atb|3Mki|6AsdOps)', contains: 'undefined symbol: _Z'}
    cause: The ATB libraries that were loaded (NNAL) are of another release or C++ ABI than their caller.
    fix: >-
      Install NNAL of the version that your CANN and torch_npu name, and source only its set_env.sh. Its cxx_abi folder
      on LD_LIBRARY_PATH must agree with torch.compiled_with_cxx11_abi().
    example: 'ImportError: /srv/made.so: undefined symbol: _ZN3atb4MadeEv'

  - id: hint-cann-symbol
    match: {regex: 'undefined symbol: (?P<name>(acl|rt[A-Z]|Hccl|hal[A-Z]|drv[A-Z])\w*)', contains: 'undefined symbol: '}
    cause: >-
      The CANN or driver library that was loaded lacks {name}, so it is older than its caller needs, or two releases are
      mixed.
    fix: Install the CANN release and driver that the package names, and keep only that release's folders on LD_LIBRARY_PATH.
    example: 'ImportError: /srv/made.so: undefined symbol: aclrtMadeCall'

  - id: hint-torch-symbol
    match: {regex: 'undefined symbol: _ZN?K?(3c10|2at|5torch|4c10d)', contains: 'undefined symbol: _Z'}
    cause: That library was built for another PyTorch than the installed one.
    fix: >-
      See with `pip list` whether pip replaced torch. Install the library's build for this torch, or build it again with
      --no-build-isolation.
    example: 'ImportError: /srv/made.so: undefined symbol: _ZN3c104MadeEv'

  - id: hint-transformers-version
    match:
      - {regex: 'cannot import name .* from ''(?P<name>transformers|huggingface_hub|peft|trl|accelerate|diffusers|datasets)[.'']', contains: cannot import name}
      - {regex: '''\w*(Cache|Tokenizer\w*|TokenizersBackend|GenerationConfig)'' object has no attribute', contains: object has no attribute}
      - {regex: 'object has no attribute ''(generate|_extract_past_from_model_output|all_tied_weights_keys)''', contains: object has no attribute}
    cause:
      - The calling code was written for another version of {name}.
      - The calling code, often the model's own, was written for another version of transformers.
    fix: >-
      Install the version that your framework requires (`pip check`), or for a model with its own code the transformers
      version in its config.json.
    example: "AttributeError: 'DynamicCache' object has no attribute 'made'"

  - id: hint-model-config-field
    match: {regex: '''(?P<config>\w+Config)'' object has no attribute ''(?P<name>\w+)''', contains: Config' object has no attribute}
    cause: >-
      The code expects {name} in {config}, so it was written for another version of the package that defines it, or for
      another model.
    fix: >-
      Install versions that were released for each other, such as vllm-ascend with its vLLM and transformers, and check
      that this release lists the model.
    example: "AttributeError: 'MadeConfig' object has no attribute 'heads'"

  - id: hint-version-required
    where: {exception: [ImportError, ModuleNotFoundError, PackageNotFoundError]}
    match:
      - {regex: 'is required for a normal functioning of this module|[Rr]equires? \S+ ?(>=|==|<=|version) ?v?\d', contains: equire}
      - PackageNotFoundError
    cause: A package is missing, or is not of the version that another one checks for.
    fix: Install the version that the message names, and check afterwards that pip has not replaced torch.
    example: 'ImportError: made>=2.0 is required for a normal functioning of this module, but found made==1.0.'

  - id: hint-python-too-old
    match:
      - {regex: 'unsupported operand type\(s\) for \|: ''(type|types\.GenericAlias|_GenericAlias|NoneType)''', contains: unsupported operand}
      - "'type' object is not subscriptable"
      - {regex: 'cannot import name ''\w+'' from ''(typing|enum|itertools)''', contains: cannot import name}
    cause: The code needs a newer Python than the one that runs it.
    fix: Use the Python version that the project names, or an older release of the package.
    example: "TypeError: 'type' object is not subscriptable"

  - id: hint-module-lacks-name
    match: {regex: 'module ''(?P<module>[\w.]+)'' has no attribute ''(?P<name>\w+)''', contains: has no attribute}
    cause: The installed {module} has no {name}, so the caller was written for another version of it.
    fix: >-
      Install the version that the calling project names (`pip check` lists conflicts), and check that no file or folder
      of yours hides the package. Upgrade torch only together with torch_npu.
    example: "AttributeError: module 'made' has no attribute 'start'"

  - id: hint-operator-signature
    match:
      - {regex: '(?P<name>\w+::\w+)\(\) (expected at most|is missing value for argument|takes \d+ positional)', contains: [() expected, () is missing, () takes]}
      - {regex: 'Unknown keyword argument ''\w+'' for operator ''(?P<name>[\w:]+)''', contains: Unknown keyword argument}
    cause: The installed {name} takes other arguments than the caller gives, so they are of different releases.
    fix: >-
      Install the torch_npu or kernel package that your framework's release names. If it was built from source, build it
      again after each update.
    example: 'RuntimeError: npu::npu_made() expected at most 4 argument(s) but received 6 argument(s).'

  - id: hint-registered-twice
    match: [Only a single TORCH_LIBRARY can be used, Two accelerators cannot be used at the same time]
    cause: >-
      Two copies or builds of a PyTorch back end were loaded, or torch_npu was imported again after its first import
      failed.
    fix: >-
      Read any error above this one. Keep one torch_npu, with the CPU build of torch of the same version, and uninstall
      other device plugins.
    example: 'RuntimeError: Two accelerators cannot be used at the same time in PyTorch: npu and made.'
