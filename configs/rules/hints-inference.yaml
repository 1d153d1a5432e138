# Causes and fixes for inference servers and their requests. The first that fits is used.
hints:
  - id: hint-worker-silent
    match:
      - {regex: 'RPC call to \w+ timed out', contains: RPC call to}
      - RayChannelTimeoutError
      - Watchdog timeout
      - watchdog timeout
    cause: A worker did not answer in time. It hangs in a kernel or a collective, has died, or is still compiling.
    fix: >-
      Read each worker's last lines and plog, and while it hangs get their stacks with `py-spy dump`. Try without graph
      capture. If it is only slow, raise VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS in vLLM, or --watchdog-timeout in sglang.
    example: 'TimeoutError: RPC call to execute_model timed out.'

  - id: hint-engine-start-timeout
    match:
      - Timed out waiting for engine
      - Did not receive response from front-end process
      - Timed out waiting for initial message
    cause: >-
      The server's processes did not all report in time. A machine has not started or cannot be reached, or loading is
      slow.
    fix: >-
      Start all machines together, with the same --data-parallel-address and port, and read each one's log. If loading
      is only slow, raise VLLM_ENGINE_READY_TIMEOUT_S.
    example: 'TimeoutError: Timed out waiting for engine core processes to start.'

  - id: hint-input-too-long
    match:
      - maximum context length is
      - is longer than the maximum model length
      - longer than the model's context length
      - longer than the specified maximum sequence length
      - {regex: '(?i)exceeds? (the )?(model''s )?(n_ctx|available context size|max\w* context|maxInputTokenLen|maxSeqLen)', contains: xceed}
      - max_tokens must be at least 1
    cause: The prompt and the asked output together are longer than the context that the server allows.
    fix: >-
      Shorten the input or lower max_tokens, or raise the limit, as far as the model allows: --max-model-len in vLLM,
      --context-length in sglang, maxSeqLen and maxInputTokenLen in MindIE.
    example: "ValueError: This model's maximum context length is 64 tokens."

  - id: hint-length-over-model
    match: [is greater than the derived max_model_len, is greater than the derived context_length]
    cause: The context length that was asked for is longer than the model's config allows.
    fix: Lower it to the length that the message gives, or turn on the model's RoPE scaling as its card describes.
    example: 'ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len'

  - id: hint-batch-under-length
    match: {regex: 'max_num_batched_tokens \(\d+\) (is smaller than|must be greater)', contains: max_num_batched_tokens (}
    cause: One step may hold fewer tokens than another setting needs.
    fix: Raise --max-num-batched-tokens, or lower the setting that the message compares it with.
    example: 'ValueError: max_num_batched_tokens (64) is smaller than max_model_len (128).'

  - id: hint-chat-template
    match: {regex: '(?i)chat.?template.{0,60}(not set|no longer allowed|not found|does not define|must provide)|(provide|have) a chat template', contains: emplate}
    cause: The tokenizer has no chat template, as with base models or a folder that lacks its tokenizer files.
    fix: >-
      Copy tokenizer_config.json and chat_template.jinja from the original model, give one with --chat-template, or send
      plain completions.
    example: 'ValueError: tokenizer.chat_template is not set'

  - id: hint-tool-choice
    match: [tool choice requires, invalid tool call parser]
    cause: The server was not started with a parser for this model's tool calls.
    fix: Start it with --enable-auto-tool-choice and a --tool-call-parser that this release lists for the model.
    example: 'ValueError: "auto" tool choice requires a parser'

  - id: hint-served-name
    match: {regex: 'The model `[^`]*` does not exist', contains: The model `}
    cause: The request names another model than the server offers.
    fix: Use the name that /v1/models lists, or set it with --served-model-name.
    example: 'openai.NotFoundError: The model `made` does not exist.'

  - id: hint-image-tokens
    match:
      - Image features and image tokens do not match
      - {regex: 'multimodal tokens to \d+ placeholders', contains: placeholders}
      - {regex: '(?i)number of (images|videos) does not match the number of', contains: does not match the number of}
    cause: >-
      The text has another number of image placeholders than the images give, mostly as it was cut to a length limit or
      built with another template.
    fix: >-
      Raise the length limit or lower the images' resolution, use the model's own template, and give each image exactly
      one placeholder.
    example: 'ValueError: Image features and image tokens do not match: tokens: 3, features 4'

  - id: hint-block-size
    match: {regex: '(?i)no common block size|block.size.{0,40}(must|should|not support)', contains: 'block'}
    where: {exception: [ValueError, AssertionError, NotImplementedError]}
    unless: [tl.constexpr, BLOCK_SIZE]
    cause: The KV cache's block size is not one that the NPU's attention takes.
    fix: In vLLM, start with --block-size 128, unless the model's guide names another.
    example: 'ValueError: No common block size for 8.'

  - id: hint-vllm-release-unknown
    match: {regex: '(?i)invalid vllm version', contains: nvalid vllm version}
    cause: vllm-ascend cannot tell the release of a development build of vLLM.
    fix: Set VLLM_VERSION to the release that it was built from, as X.Y.Z.
    example: 'ValueError: Invalid vllm version dev found.'

  - id: hint-vllm-plugin-option
    match: "--quantization…invalid choice: 'ascend'"
    cause: vllm-ascend adds that choice, so it is not loaded or is too old.
    fix: Install the vllm-ascend that has vLLM's version, and check that the log says its plugin is activated.
    example: "vllm serve: error: argument --quantization/-q: invalid choice: 'ascend'"

  - id: hint-mindie-blocks
    match: out of memory, need block
    cause: The request needs more of the KV cache than was reserved, as with a large image or video.
    fix: Raise max_input_length in the run script, or shorten the input.
    example: 'ValueError: req: 0 out of memory, need block:9'

  - id: hint-mindie-pull
    match: Pull kv failed
    cause: >-
      The decode server could not fetch the KV cache from the prefill server, which has failed or is behind a bad link.
    fix: Read the prefill server's log at that time, and run `hccn_tool -i N -link -g` at both ends.
    example: '[ERROR] Pull kv failed irreversibly.'

  - id: hint-too-many-media
    match: {regex: 'At most \d+ (image|video|audio)', contains: At most}
    cause: The request has more images, videos or audio clips than the server allows.
    fix: Send fewer, or in vLLM raise --limit-mm-per-prompt.
    example: 'ValueError: At most 1 image(s) may be provided in one request.'

  - id: hint-mindie-quantize-field
    match: 'linear type not matched'
    cause: The weights are quantised, and the model's config.json does not say how.
    fix: Add the field "quantize" to that config.json, with the weights' method, such as "w8a8".
    example: 'ValueError: linear type not matched'

  - id: hint-sleep-allocator-missing
    match: 'camem allocator is not available'
    cause: vllm-ascend's compiled part, which sleep mode needs, was not built or did not load.
    fix: >-
      Install vllm-ascend again with COMPILE_CUSTOM_KERNELS=1 and CANN's set_env.sh sourced, or turn sleep mode off.
    example: 'AssertionError: camem allocator is not available'

  - id: hint-mindie-model
    match: {regex: '(?i)unsupported model type: ?(?P<model>\w+)', contains: nsupported model type}
    cause: This release has no code for the model type {model}.
    fix: >-
      Use a release or image whose list of models has it, or another server. Check also model_type in the model's
      config.json.
    example: 'NotImplementedError: unsupported model type: made'

  - id: hint-mindie-start
    match: [Failed to init engine, Failed to init endpoint, 'Start mindie server] [fail', LLMInferEngine failed to init,
            LLMPythonModel initializes fail, Daemon is killing]
    cause: MindIE could not load the model, and this line only passes that on.
    fix: >-
      Start it with MINDIE_LOG_TO_STDOUT=1, or analyse ~/mindie/log, for the first error. Check modelWeightPath,
      worldSize and npuDeviceIds in its config.json, the owner and mode of the weights, and the free device memory.
    example: 'RuntimeError: Failed to init engine!'

  - id: hint-mooncake-store
    match:
      - Initialize mooncake failed
      - {regex: '(?i)fail\w* .{0,30}(mount segment|mooncake (store|master))', contains: [mount segment, ooncake]}
    cause: >-
      The worker could not join Mooncake's store. Its master does not run or cannot be reached, or registering the
      memory timed out.
    fix: >-
      Check that mooncake_master runs at the address in Mooncake's JSON file and read its log. Try a smaller
      global_segment_size.
    example: 'RuntimeError: Initialize mooncake failed.'

  - id: hint-ggml-model
    match: [unknown model architecture, unknown pre-tokenizer type]
    cause: This build of llama.cpp is older than the model.
    fix: Build a newer llama.cpp, or convert the model with this build's own script.
    example: "RuntimeError: error loading model: unknown model architecture: 'made'"

  - id: hint-ray-resources
    match:
      - {regex: '(?i)placement group.{0,80}(cannot|timed? ?out|exceeds|not enough)|(cannot provide|exceeds?).{0,80}placement group', contains: lacement group}
      - {regex: 'Total available \w+ [\d.]+ is less than total desired', contains: is less than total desired}
      - No available node types can fulfill
      - {regex: 'has no (NPU|GPU) available', contains: PU available}
    cause: Ray has fewer free NPUs than the job asks for, or does not see them as NPUs.
    fix: >-
      `ray status` must list every machine with its NPUs free. Source CANN's set_env.sh before `ray start`, end old
      jobs, and check the job's device setting and its numbers of machines and devices.
    example: 'ValueError: Total available GPUs 0 is less than total desired GPUs 8'

  - id: hint-ray-host-memory
    match: running low on memory
    cause: Ray killed a worker because the host's memory was nearly full.
    fix: >-
      Give the container more memory, or use less: fewer workers, and less offloading of weights and optimizer to the
      CPU. The message lists the largest processes.
    example: 'ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.'

  - id: hint-worker-awaited
    where: {package: vllm, function: [dequeue, acquire_read]}
    cause: vLLM's engine was waiting for a worker, which hangs or has died.
    fix: >-
      Find that worker's own last lines above, and its plog. While it hangs, get the workers' stacks with `py-spy dump`,
      and try --enforce-eager.
    example: |
      Traceback (most recent call last):
        File "/v/site-packages/vllm/a.py", line 3, in acquire_read
      TimeoutError

  - id: hint-messages-refused
    match: jinja2.exceptions.
    cause: >-
      The model's chat template refused the messages, mostly for their order, a role or a kind of content that it does
      not take.
    fix: Compare the request or the sample with the format on the model's card.
    example: 'jinja2.exceptions.TemplateError: Conversation roles must alternate'

  - id: hint-media-unreadable
    match: [cannot identify image file, image file is truncated, moov atom not found]
    cause: An image or video could not be decoded. It is cut short, or is something else, such as an error page.
    fix: Open that file or address by hand, and replace or skip it.
    example: 'PIL.UnidentifiedImageError: cannot identify image file'
