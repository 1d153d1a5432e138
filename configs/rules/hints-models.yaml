# Causes and fixes for model folders and weights. The first that fits is used.
hints:
  - id: hint-weight-name
    where: {exception: KeyError}
    match: {regex: '''(?P<weight>[\w.]+\.(weight|bias|\w*(scale|offset|qweight|qzeros|g_idx|_weight|_bias)\w*))''', contains: [weight, bias, scale, offset, qzeros, g_idx]}
    cause: >-
      The weights and the model's code disagree on {weight}. Mostly they are quantized in a format that this release
      does not load, or the loader was told another one.
    fix: >-
      For weights from msModelSlim, use the release that the model's guide names, with --quantization ascend in vLLM,
      and keep quant_model_description.json beside them. FP8, AWQ and GPTQ weights are mostly for GPUs. Unquantized
      weights must fit config.json.
    example: "KeyError: 'model.layers.3.mlp.made.weight'"

  - id: hint-weights-do-not-fit
    match:
      - size mismatch for
      - Error(s) in loading state_dict
      - Missing key(s) in state_dict
      - Unexpected key(s) in state_dict
      - weights were not initialized from checkpoint
      - There is no module or parameter named
      - Attempted to load weight
      - Trying to set a tensor of shape
    unless: an exception occurred
    cause: >-
      The checkpoint does not fit the model that was built. It is of another variant, quantization or parallel split, or
      only an adapter or a shard.
    fix: >-
      Use the config and the code version that it was saved with. Merge LoRA adapters and sharded checkpoints first, and
      check that the download is whole.
    example: 'RuntimeError: Error(s) in loading state_dict for Made:'

  - id: hint-weights-damaged
    match:
      - Error while deserializing header
      - failed finding central directory
      - invalid load key
      - PytorchStreamReader failed
      - File is not a zip file
    cause: The file is cut short, or is only a Git LFS pointer.
    fix: Compare its size and checksum with the source, and download or save it again. After `git clone`, run `git lfs pull`.
    example: 'safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge'

  - id: hint-weights-only
    match: Weights only load failed
    cause: Since PyTorch 2.6, torch.load refuses files that hold more than tensors.
    fix: If you trust the file, load it with weights_only=False, or set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1.
    example: '_pickle.UnpicklingError: Weights only load failed.'

  - id: hint-torch-load-refused
    match: upgrade torch to at least v2.6
    cause: This transformers does not load .bin or .pt files with a PyTorch before 2.6.
    fix: Use safetensors weights, or upgrade torch and torch_npu together.
    example: 'ValueError: we now require users to upgrade torch to at least v2.6'

  - id: hint-model-path
    match:
      - Repo id must
      - Incorrect path_or_model_id
      - is not a local folder and is not a valid model identifier
      - Invalid repository ID or local directory
    cause: The model's folder does not exist here, so its path was taken as a name on a model hub.
    fix: Check the path with `ls` inside the container, on every machine, and mount the folder if it is missing.
    example: "OSError: Incorrect path_or_model_id: '/made/model'."

  - id: hint-model-files-missing
    match:
      - does not appear to have a file named
      - no file named
      - Cannot find any model weights
      - Can't load tokenizer for
      - Can't load the configuration of
      - Can't load image processor for
      - Could not locate the configuration_
      - Unrecognized model in
    cause: The model's folder lacks a file that is needed, or the path is not the folder that holds config.json.
    fix: >-
      Point at the folder with config.json, the tokenizer's files and the weights. After training or quantizing, copy
      the missing ones from the original model; merge a LoRA adapter first.
    example: 'OSError: /made does not appear to have a file named config.json.'

  - id: hint-hub-unreachable
    match:
      - {regex: '(?i)(connect|host=|resolve).{0,40}(huggingface\.co|modelscope\.cn)', contains: [huggingface.co, modelscope.cn]}
      - LocalEntryNotFoundError
      - OfflineModeIsEnabled
    cause: The model hub could not be reached, and the files are not in the cache.
    fix: >-
      Download them first and give the local folder, or set HF_ENDPOINT to a mirror. vLLM takes them from ModelScope
      with VLLM_USE_MODELSCOPE=True.
    example: "OSError: We couldn't connect to 'https://huggingface.co' to load the files."

  - id: hint-remote-code
    match: ['`trust_remote_code=True`', contains custom code which must be executed]
    cause: The model brings code of its own, or is newer than the installed transformers.
    fix: If you trust its source, pass trust_remote_code=True, or --trust-remote-code to a server.
    example: 'ValueError: The repository made contains custom code which must be executed'

  - id: hint-model-too-new
    match:
      - Unrecognized configuration class
      - {regex: 'KeyError: ''(qwen|llama|glm|deepseek|gemma|mistral|intern|minicpm|kimi)\w*''$', contains: "KeyError: '"}
      - {regex: 'Tokenizer class \w+ does not exist', contains: Tokenizer class}
      - did not match any variant of untagged enum
      - '`rope_scaling` must be a dictionary'
      - is already used by a Transformers config
      - has no SGlang implementation
      - has no SGLang implementation
      - {regex: 'Model architectures .* (are not supported|failed to be inspected)', contains: Model architectures}
    cause: The installed transformers or server does not fit this model, or the model is loaded as the wrong kind.
    fix: >-
      Read any import error above. Then install the transformers version in the model's config.json, as far as your
      framework allows, or move to a release that lists the model.
    example: 'ValueError: Tokenizer class MadeTokenizer does not exist or is not currently imported.'

  - id: hint-quantization-method
    match:
      - Unknown quantization method
      - Quantization method specified in the model config
      - Cannot find the config file for
      - {regex: '(?i)(quant\w*).{0,60}(not|n''t) (currently )?support|(not|n''t|un) ?support\w*.{0,30}quant', contains: uant}
      - {regex: 'argument --quantization\S*: invalid choice', contains: invalid choice}
    unless: aclnn
    cause: >-
      This release does not load the weights' kind of quantization on NPUs, or the option names another kind than the
      weights have.
    fix: >-
      Use unquantized weights, or ones that msModelSlim made for this release, as the model's guide describes. Give the
      quantization option only for those.
    example: 'ValueError: Unknown quantization method: made.'

  - id: hint-meta-tensor
    match: [Cannot copy out of meta tensor, cannot be called on meta tensors]
    cause: Some weights were never loaded, as the checkpoint lacks them or device_map left them off the device.
    fix: >-
      Look above for a warning about missing or offloaded weights. Give the model enough devices, or load it without
      device_map.
    example: 'NotImplementedError: Cannot copy out of meta tensor; no data!'
