# Causes and fixes for training jobs and their data. The first that fits is used.
hints:
  - id: hint-size-does-not-divide
    where: {exception: [AssertionError, ValueError, ValidationError]}
    match: {regex: '(?i)(not|must be|should be|to be) (evenly )?divisible by', contains: divisible by}
    cause: A size does not divide as the settings need, such as heads, layers, experts or the batch among the ranks.
    fix: >-
      Change the setting behind one of the two numbers, mostly a parallel or batch size. In training, the number of
      ranks must be a multiple of the tensor, pipeline and context parallel sizes' product.
    example: 'AssertionError: 14 is not divisible by 4'

  - id: hint-deepspeed-batch
    match: [Check batch related parameters, DeepSpeed config values that mismatch]
    cause: DeepSpeed's config and the trainer disagree on a setting.
    fix: >-
      Set those values to "auto" in the DeepSpeed config. train_batch_size must be the micro batch times the
      accumulation steps times the ranks.
    example: 'AssertionError: Check batch related parameters.'

  - id: hint-zero3-device-map
    match: {regex: 'Zero-3 is not compatible with|ZeRO-3 is incompatible with', contains: compatible with}
    cause: ZeRO-3 splits the weights itself, which this option does not allow.
    fix: Drop the option that the message names, or use ZeRO-2.
    example: 'ValueError: DeepSpeed Zero-3 is not compatible with passing a `device_map`.'

  - id: hint-loss-scale
    match: loss scale already at minimum
    cause: The gradients overflowed at every loss scale, so the model gives NaN or Inf in float16.
    fix: Train in bfloat16 if the chip has it. Else lower the learning rate, and check for samples that have no labels left.
    example: 'Exception: Current loss scale already at minimum - cannot decrease scale anymore.'

  - id: hint-values-not-finite
    match:
      - probability tensor contains either
      - {regex: '(?i)(found|got|detected|contains?) nan\b|\b(loss|grad\w*( norm)?) (is|became) nan', contains: [' NaN', ' nan']}
      - Out of range float values are not JSON compliant
      - 'had NaN values'
      - 'had Inf values'
    cause: The model's numbers became NaN or Inf, mostly from overflow in float16, damaged weights, or training that diverged.
    fix: >-
      Use bfloat16 or float32, and check the weights for NaN. In training, lower the learning rate and look at the batch
      of that step; a dump of the first bad step shows the operator.
    example: 'RuntimeError: probability tensor contains either `inf`, `nan` or element < 0'

  - id: hint-unused-parameters
    match: Expected to have finished reduction in the prior iteration
    cause: Some trainable parameters got no gradient in a step, and DistributedDataParallel waited for them.
    fix: >-
      Freeze the parts that the loss does not use, or set find_unused_parameters=True (ddp_find_unused_parameters in
      trainers).
    example: 'RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one.'

  - id: hint-ready-twice
    match: [Expected to mark a variable ready only once, has been marked as ready twice]
    cause: Gradient checkpointing ran a parameter's backward pass twice, which DistributedDataParallel does not allow.
    fix: Set ddp_find_unused_parameters to False, or checkpoint with use_reentrant=False.
    example: 'RuntimeError: Expected to mark a variable ready only once.'

  - id: hint-no-gradient
    match: [does not require grad and does not have a grad_fn, optimizer got an empty parameter list]
    cause: Nothing that the loss depends on is trainable, or the path to it was cut.
    fix: >-
      Check what is frozen and which modules LoRA targets. With gradient checkpointing, call
      model.enable_input_require_grads().
    example: 'RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn'

  - id: hint-changed-in-place
    match: [modified by an inplace operation, is being used in an in-place operation, is being modified inplace,
            modified by inplace op]
    cause: A tensor that the backward pass needs was changed in place.
    fix: >-
      Use the form that makes a new tensor, or clone it first. In PyTorch, torch.autograd.set_detect_anomaly(True) shows
      the line.
    example: 'RuntimeError: a variable has been modified by an inplace operation'

  - id: hint-float16-gradients
    match: Attempting to unscale FP16 gradients
    cause: Mixed precision needs the trainable weights in float32, and they were loaded in float16.
    fix: Load or cast the trainable weights to float32, or train in bfloat16.
    example: 'ValueError: Attempting to unscale FP16 gradients.'

  - id: hint-no-launcher
    match:
      - {regex: 'environment variable (RANK|WORLD_SIZE|MASTER_ADDR|MASTER_PORT) expected', contains: 'environment variable '}
      - {regex: 'KeyError: ''(LOCAL_RANK|RANK|WORLD_SIZE)''', contains: "KeyError: '"}
      - Default process group has not been initialized
      - Please launch distributed training with
    cause: The program expects to be one rank of a distributed job, and no process group was set up.
    fix: >-
      Start it with torchrun or the framework's own launcher, also for one device. In your own code, call
      init_process_group("hccl") first.
    example: 'ValueError: Default process group has not been initialized'

  - id: hint-store-not-reached
    match: [client socket has timed out, client socket has failed to connect]
    cause: >-
      This rank could not reach the rank that the others meet at, which has not started, has ended, or is behind a wrong
      address or a firewall.
    fix: >-
      Read the log of the machine at that address. Check MASTER_ADDR and MASTER_PORT, and that the port can be reached
      from this machine or container.
    example: '[ERROR] [c10d] The client socket has timed out after 60s while trying to connect to (192.0.2.1, 29500).'

  - id: hint-collective-timeout
    match:
      - Watchdog caught collective operation timeout
      - wait timeout after
      - Timed out initializing process group
      - {regex: 'Timed out after \d+ seconds waiting', contains: Timed out after}
    cause: >-
      This rank waited in vain for the others. One of them failed, hangs, or is busy with long work such as preparing
      data or saving.
    fix: >-
      Find the rank that is not in this call, and read its log. If it is only slow, raise the process group's timeout
      (ddp_timeout in trainers) and HCCL_EXEC_TIMEOUT.
    example: 'RuntimeError: Watchdog caught collective operation timeout'

  - id: hint-dataset-not-listed
    match: [Undefined dataset, {regex: 'Cannot open \S*dataset_info\.json', contains: dataset_info.json}]
    cause: LLaMA-Factory does not find that name in dataset_info.json.
    fix: Add an entry there and give its key, not the file's name. dataset_dir must be the folder that holds it.
    example: 'ValueError: Undefined dataset made in dataset_info.json.'

  - id: hint-dataset-empty
    match:
      - Cannot find valid samples
      - Cannot find sufficient samples
      - num_samples should be a positive integer
      - {regex: '(?i)data ?(set|loader) is empty', contains: is empty}
    cause: No sample is left after loading and filtering.
    fix: Check the data's path, format and column names, and whether the length limit or the batch size drops every sample.
    example: 'ValueError: num_samples should be a positive integer value, but got num_samples=0'

  - id: hint-dataset-malformed
    where: {exception: [DatasetGenerationError, DatasetGenerationCastError, ArrowInvalid, ArrowTypeError, CastError]}
    cause: A data file is malformed, or its records differ in their fields or types.
    fix: >-
      Check that each record parses, and that each field has one type in all of them. The error above this one names the
      row or column.
    example: |
      Traceback (most recent call last):
        File "a.py", line 3, in f
      pyarrow.lib.ArrowInvalid: JSON parse error: Column(/a) changed from string to number in row 3

  - id: hint-data-worker-died
    match:
      - subprocesses has abruptly died during map
      - {regex: 'DataLoader worker \(pid.*exited unexpectedly', contains: DataLoader worker}
      - terminated abruptly while the future was running
    cause: A helper process died, mostly for lack of host or shared memory, or because it used the NPU after a fork.
    fix: Run with no worker processes to see the real error. Look at `dmesg` for a kill, and raise the container's --shm-size.
    example: 'RuntimeError: DataLoader worker (pid(s) 7) exited unexpectedly'

  - id: hint-lora-targets
    match: {regex: 'Target modules? .*(not found in the base model|is not supported)', contains: Target module}
    cause: The LoRA targets are not linear layers of this model.
    fix: Print the model for its layers' names, and name those, or target all linear layers.
    example: 'ValueError: Target modules q_made not found in the base model.'

  - id: hint-config-key
    where:
      exception: [ConfigCompositionException, ConfigAttributeError, ConfigKeyError, MissingConfigException,
        InterpolationKeyError]
    cause: The script names a setting that this version's configuration does not have.
    fix: >-
      Take the example script of the installed version, as settings move between releases. To add a new key with Hydra,
      write + before it.
    example: "omegaconf.errors.ConfigAttributeError: Key 'made' is not in struct"

  - id: hint-recomputation-differs
    where: {exception: CheckpointError}
    cause: >-
      Gradient checkpointing ran the forward pass again, and it gave other tensors, as when ZeRO-3 has released the
      weights or the code takes another branch.
    fix: Checkpoint with use_reentrant=True, and turn the KV cache off in training.
    example: 'torch.utils.checkpoint.CheckpointError: Recomputed values have different metadata'

  - id: hint-template-unknown
    match: {regex: 'Template \S+ does not exist', contains: 'Template '}
    cause: This version has no template of that name.
    fix: Use the name that the project's table of models gives, or upgrade it for a newer model.
    example: 'ValueError: Template made does not exist.'
