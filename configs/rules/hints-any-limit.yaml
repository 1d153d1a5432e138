# Causes and fixes for limits of the system. This pack sorts first, as they explain whatever else the message says.
hints:
  - id: hint-disk-full
    match: [No space left on device, Disk quota exceeded]
    cause: A disk or the shared memory is full.
    fix: Run `df -h` and `df -i`, and look at the work folder, the home folder, /tmp and /dev/shm. In a container, raise --shm-size.
    example: 'OSError: [Errno 28] No space left on device'

  - id: hint-system-library-too-old
    match: {regex: 'version .(?P<version>(GLIBC|GLIBCXX|CXXABI)_[\d.]+). not found', contains: [GLIBC, CXXABI]}
    cause: 'The program was built for a newer system: the library that is loaded lacks {version}.'
    fix: Use a newer container image, or a build for this system. For GLIBCXX or CXXABI, a newer libstdc++ is enough.
    example: "ImportError: /lib64/libm.so.6: version `GLIBC_2.29' not found (required by /opt/made.so)"

  - id: hint-too-many-files
    match: Too many open files
    cause: The process reached its limit of open files.
    fix: Raise it with `ulimit -n 65535`, or use fewer data loader workers.
    example: 'OSError: [Errno 24] Too many open files'

  - id: hint-host-memory
    match:
      - std::bad_alloc
      - Cannot allocate memory
      - DefaultCPUAllocator
      - {regex: '^(numpy\S*)?MemoryError', contains: MemoryError}
    cause: The host's memory ran out, or a wrong size asked for too much of it.
    fix: Watch `free -g` and the container's limit. Use fewer processes or smaller inputs; on a small board, add swap.
    example: 'OSError: [Errno 12] Cannot allocate memory'
