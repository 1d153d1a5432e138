# Causes and fixes for what the system refuses, in any program's words. The first that fits is used.
hints:
  - id: hint-shared-library-missing
    match:
      - {regex: '(?P<library>[\w.+-]+\.so[\d.]*): cannot open shared object file', contains: 'cannot open shared object file'}
      - {regex: 'cannot open shared object file (?P<library>[\w.+-]+\.so[\d.]*)', contains: 'cannot open shared object file'}
    cause: '{library} is not installed, or its folder is not in LD_LIBRARY_PATH.'
    fix: 'Look for it with `find / -name {library}`. If it is CANN''s, source CANN''s set_env.sh in the shell that starts the job.'
    example: 'ImportError: libmade.so.1: cannot open shared object file: No such file or directory'

  - id: hint-thread-local-memory
    match: 'cannot allocate memory in static TLS'
    cause: A library was loaded too late to get its thread-local memory.
    fix: Put the library that the whole message names in LD_PRELOAD.
    example: 'cannot allocate memory in static TLS block'

  - id: hint-symbol-missing
    match: 'undefined symbol'
    cause: A library was built against another version of one that it needs, or is linked without it.
    fix: Install versions that were released for each other, or build it again here. `ldd` shows which libraries it finds.
    example: 'ImportError: /srv/made.so: undefined symbol: made_start'

  - id: hint-library-not-loaded
    match:
      - {regex: '(?i)(fail\w* to|cannot|can not|could not|unable to) (load|open|dlopen|find) .{0,40}?(?P<library>lib[\w.+-]+\.so)', contains: [load, open, 'find ']}
      - {regex: '(?i)(dlopen|load\w*)\b.{0,60}?(?P<library>lib[\w.+-]+\.so)[\d.\]]* ?(fail|error)', contains: [dlopen, load]}
    cause: >-
      {library}, or a library that it needs, is not installed or not in LD_LIBRARY_PATH.
    fix: >-
      Source the set_env.sh of CANN, or of the package that holds it, in the shell that starts the job. `ldd` on that
      file shows what it lacks.
    example: 'Failed to load the libmade.so dynamic library'

  - id: hint-port-taken
    match: [Address already in use, address already in use]
    cause: Another process, often one left from an earlier run, holds the port.
    fix: Find it with `ss -ltnp` and end it, or choose another port.
    example: 'OSError: [Errno 98] Address already in use'

  - id: hint-container-hook
    match:
      - {regex: 'OCI runtime.*(hook|ascend-docker)', contains: OCI runtime}
      - {regex: '(?i)unknown or invalid runtime name', contains: nvalid runtime name}
    cause: >-
      The container's runtime could not prepare it. The Ascend Docker Runtime is not registered, or could not mount the
      driver's files or the devices.
    fix: >-
      Check that `npu-smi info` works on the host and that the named file is there. Install the runtime that fits the
      driver and restart Docker, or map the devices and mount the driver by hand.
    example: 'docker: Error response from daemon: OCI runtime create failed: error running prestart hook #0: exit status 1'

  - id: hint-container-device
    match: error gathering device information
    cause: A device that the container should get does not exist on the host.
    fix: >-
      List /dev/davinci* on the host and map only those. If there are none, the driver is not loaded, as after a kernel
      update, and must be installed again.
    example: 'ERROR: Cannot start service made: error gathering device information while adding custom device "/dev/davinci9"'

  - id: hint-other-cpu
    match: [xec format error, no matching manifest for, wrong ELF class, file in wrong format]
    cause: The program, library or image was built for another CPU, as for x86_64 on an aarch64 machine.
    fix: Compare it with `uname -m`, and take the build for this machine.
    example: "OSError: [Errno 8] Exec format error: './made'"

  - id: hint-heap-damaged
    match:
      - double free or corruption
      - corrupted size vs. prev_size
      - corrupted double-linked list
      - {regex: '(free|malloc|munmap_chunk|realloc)\(\): (invalid|corrupted|unaligned|double)', contains: '(): '}
    cause: >-
      Native code damaged the heap or freed memory twice. At exit, this is often only libraries shutting down in the
      wrong order.
    fix: >-
      If the work had ended, its results are likely whole. Else check that CANN, the framework and its extensions were
      built for each other, and run your own native code under AddressSanitizer.
    example: |
      free(): invalid pointer
      Aborted (core dumped)

  - id: hint-certificate
    match: [CERTIFICATE_VERIFY_FAILED, certificate signed by unknown authority, SSL certificate problem]
    cause: The server's certificate is not trusted here, mostly as a company proxy replaces it, or the clock is wrong.
    fix: Add the proxy's certificate to the trusted ones, and check `date`. Or download the files elsewhere.
    example: 'ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] made'

  - id: hint-name-not-resolved
    match: [Name or service not known, Temporary failure in name resolution, Could not resolve host]
    cause: A host name could not be resolved.
    fix: >-
      For this machine's or a peer's name, add it to /etc/hosts or use its address. For a download, check DNS and the
      proxy inside the container.
    example: |
      Traceback (most recent call last):
        File "a.py", line 3, in f
      socket.gaierror: [Errno -2] Name or service not known

  - id: hint-address-not-local
    match: Cannot assign requested address
    cause: The address to listen on is none of this machine's or container's.
    fix: Use one that `ip addr` lists there, or start the container on the host's network.
    example: 'OSError: [Errno 99] Cannot assign requested address'

  - id: hint-loopback-chosen
    match: {regex: 'rank=\d+.*remote=\[127\.', contains: 'remote=[127.'}
    cause: >-
      Gloo chose the loopback address, as this machine's name resolves to it, so ranks on other machines cannot connect.
    fix: >-
      On each machine, set GLOO_SOCKET_IFNAME to the network interface that reaches the others. On one machine, look for
      a rank that has died.
    example: 'ERROR failed to connect, rank=1, size=2, local=[127.0.0.1]:1, remote=[127.0.0.1]:2'

  - id: hint-connection-refused
    match: [Connection refused, APIConnectionError, Max retries exceeded with url, No route to host, Network is unreachable]
    cause: Nothing answered at that address. The server has not started, has ended, or cannot be reached from here.
    fix: >-
      Read the server's own log, and check its address and port with `curl`. Put local addresses in no_proxy if a proxy
      is set.
    example: 'ConnectionRefusedError: [Errno 111] Connection refused'

  - id: hint-other-end-gone
    where: {exception: [BrokenPipeError, EOFError, ConnectionResetError]}
    unless: [Ran out of input, when reading a line]
    cause: The process at the other end had ended, so this is mostly a consequence.
    fix: Find the first error of that process, above this one or in its own log. If it has none, look in `dmesg` for a kill.
    example: 'BrokenPipeError: [Errno 32] Broken pipe'

  - id: hint-no-file-locks
    match: [No locks available, Stale file handle]
    cause: A cache or work folder is on a network file system that lacks locks, or that several machines change at once.
    fix: Put that folder on a local disk of each machine.
    example: 'OSError: [Errno 37] No locks available'

  - id: hint-mode-too-wide
    match:
      - {regex: '(?i)(cannot|must not|should not) (have|be) .{0,20}writ\w+|writable by (the )?(group|other)|permissions? .{0,30}too (open|wide|large|high)', contains: [writ, permission]}
      - {regex: '(?i)permissions? .{0,40}(too (open|wide|large|high)|no greater than|greater than)', contains: 'ermission'}
      - 'security rules group write'
      - 'check uid or mode failed'
    cause: The program refuses a file or folder that other users may change.
    fix: Take that right away with `chmod go-w`, and set `umask 0022` before the file is made.
    example: 'PermissionError: Path /made.so cannot have write permission of group.'

  - id: hint-archive-damaged
    match:
      - 'Unzip failed'
      - 'not in gzip format'
      - 'Unexpected EOF in archive'
      - 'unexpected end of file'
      - 'Error in MD5 checksums'
      - 'Error in SHA256 checksums'
      - {regex: '(?i)(checksum|sha256|md5|hash)\w* .{0,20}(mismatch|not match|fail)', contains: [mismatch, not match, fail]}
    cause: The archive is not whole, or there is no room to unpack it.
    fix: >-
      Compare its size and checksum with the published ones and download it again. Check the space and the rights in the
      temporary folder.
    example: 'ERROR: gzip: stdin: not in gzip format'

  - id: hint-read-only
    match: Read-only file system
    cause: The program writes to a folder that is mounted read-only.
    fix: >-
      Mount it writable, or point the output or cache elsewhere. CANN writes kernel_meta into the work folder and its
      logs under the home folder.
    example: "OSError: [Errno 30] Read-only file system: '/made'"

  - id: hint-command-missing
    match: {regex: '(?P<command>[\w.+-]+): command not found', contains: ': command not found'}
    cause: '{command} is not installed, or is not on PATH in this shell.'
    fix: Install it or activate its environment. If it is really an option, the line before it lacks its backslash.
    example: 'run.sh: line 3: made: command not found'

  - id: hint-windows-line-ends
    match: [$'\r', '^M: bad interpreter']
    cause: The script has Windows line ends.
    fix: Convert it with dos2unix.
    example: 'run.sh: line 2: $''\r'': command not found'
