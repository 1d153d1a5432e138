# Causes and fixes for installers, drivers, containers and clusters. The first that fits is used.
hints:
  - id: hint-driver-build
    match:
      - kms install failed
      - Driver_ko_install failed
      - Driver_ko_install_manually failed
      - Drv_dkms_env_check failed
      - {regex: 'could not insert .{0,80}(drv_|ascend)\w+', contains: could not insert}
    cause: The driver's kernel modules could not be built or loaded for the running Linux kernel.
    fix: >-
      Install dkms, gcc, make and the kernel headers of exactly `uname -r`, and check that this driver lists that
      kernel. /var/log/ascend_seclog/ascend_install.log and `dmesg` have the reason.
    example: '[Driver] [2026-03-02 08:00:00] [ERROR]Dkms install failed'

  - id: hint-folder-in-place-of-file
    match:
      - {regex: 'cannot overwrite directory .*(npu-smi|\.info|\.conf)', contains: 'cannot overwrite directory'}
      - {regex: '(npu-smi|version\.info|ascend_install\.info|hccn\.conf).?: Is a directory', contains: 'Is a directory'}
    cause: >-
      A folder stands where that file belongs. Docker makes one when it is told to mount a path that does not exist.
    fix: >-
      Remove that empty folder on the host, correct the path in the container's mounts, and install the driver again if
      the file is the driver's.
    example: 'cp: cannot overwrite directory ''/usr/local/sbin/npu-smi'' with non-directory'

  - id: hint-installer-python
    match:
      - {regex: 'There is no python3[\d.]*,', contains: 'There is no python3'}
      - {regex: '(?i)python.{0,20}version.{0,40}(not support|must be|should be|not match)', contains: 'ython'}
    cause: The first python3 on PATH is not of a version that this package supports.
    fix: Put a supported Python and its pip3 first on PATH, as by activating its environment, and try again.
    example: '[ERROR] There is no python3.7,python3.8 in the current environment'

  - id: hint-package-signature
    match: ['signature verification failed', 'crl_check failed']
    cause: The device refused the package's signature, mostly in a step back to a much older driver or firmware.
    fix: Use a newer package, or follow the release's steps for going back, which may need a version in between.
    example: '[ERROR] The software signature verification failed'

  - id: hint-chips-not-up
    match: ['none of the chips are up', 'some chips not ready']
    cause: The chips did not start, mostly as the driver and the firmware are of versions that do not fit.
    fix: >-
      Go back to the driver that fits the installed firmware, and restart the machine. Then upgrade the firmware first,
      and the driver after it.
    example: '[ERROR]none of the chips are up.'

  - id: hint-installer-user
    match:
      - 'ERR_NO:0x0091'
      - 'ERR_NO:0x0095'
      - 'ERR_NO:0x0096'
      - 'are not same with last installation'
    cause: The user or group that is to own the driver does not exist, or is not that of the last installation.
    fix: >-
      Create the user and group that the message names, by default HwHiAiUser. To change an earlier installation's,
      which /etc/ascend_install.info records, uninstall it first.
    example: '[ERROR]ERR_NO:0x0091;ERR_DES:made not exists!'

  - id: hint-installer-tools
    match: 'The list of missing tools'
    cause: The installer needs commands that this system lacks.
    fix: Install their packages, such as pciutils for lspci and net-tools for ifconfig, and run it again.
    example: '[ERROR]The list of missing tools: lspci,'

  - id: hint-installer-folder
    match: ['or its parents, permission is', 'including its parents, should belong to root', 'ERR_NO:0x0093']
    cause: The installer refuses its user, or the owner or mode of the target folder or of a folder above it.
    fix: >-
      Install the driver as root. Each folder down to the target must belong to the installing user or root, with mode
      755.
    example: '[ERROR]The given dir, or its parents, permission is invalid'

  - id: hint-installer-devices-busy
    match: davinci nodes are occupied
    cause: Processes or containers still use the NPUs, so the driver cannot be replaced.
    fix: >-
      Stop them, and also the device plugin and exporters; `fuser /dev/davinci*` lists them. Then run the installer
      again.
    example: '[ERROR]The davinci nodes are occupied by some processes'

  - id: hint-installer-other-machine
    match: ['Arch mismatch, src package', installation package and environment is not match]
    cause: The package is for another CPU or another kind of card.
    fix: Compare its name with `uname -m` and with the card in `lspci`, and download the one that fits.
    example: '[ERROR]Arch mismatch, src package is x86_64'

  - id: hint-installer-order
    match:
      - {regex: '(?i)please install (the )?(cann.?)?(toolkit|driver|nnae|nnrt)', contains: 'lease install'}
      - 'package depends on toolkit'
    cause: A package that this one builds on is not installed, or not at this path or for this user.
    fix: >-
      On a new machine install the driver, the firmware, the toolkit, the kernels (ops) package and NNAL in that order,
      the last three at one version and path.
    example: '[ERROR] Please install toolkit first.'

  - id: hint-set-env-missing
    match: {regex: 'set_env\.(sh|bash)''?: (No such file|没有那个)', contains: set_env.}
    cause: CANN or NNAL is not installed at that path, which differs between releases and between root and other users.
    fix: >-
      Look for it with `find /usr/local/Ascend ~/Ascend -name 'set_env.*'`, and source that one. If there is none,
      install the package.
    example: 'bash: /opt/Ascend/set_env.sh: No such file or directory'

  - id: hint-shell-is-not-bash
    match: ['source: not found', '[[: not found', ': Bad substitution']
    cause: The script was run by sh, and needs bash.
    fix: Run it with bash. In a Dockerfile, put SHELL ["/bin/bash", "-c"] first.
    example: '/bin/sh: 1: source: not found'

  - id: hint-variable-unbound
    match: '{name}: unbound variable'
    cause: The shell runs with `set -u`, and the script reads {name}, which is not set.
    fix: Set it. If the script is a set_env.sh, put `set +u` before the line that sources it.
    example: 'set_env.sh: line 3: MADE: unbound variable'

  - id: hint-driver-not-reached
    match:
      - pen device manager failed
      - {regex: '(?i)dcmi(v2)?[ _]?init\w* .{0,20}fail', contains: dcmi}
      - {regex: '(drvGetDevNum|halGetDeviceInfo|rtGetDeviceCount)\b.{0,30}fail', contains: [GetDevNum, GetDevice]}
      - Get Soc Version failed
      - init devmanager failed
      - 'Init platform by driver fail'
    cause: >-
      The driver could not be reached, as it is not loaded on the host, or its device nodes are not mapped, readable or
      free.
    fix: >-
      Run `npu-smi info` on the host. If it fails there, install the driver again, as after a kernel update. Else map
      /dev/davinci*, /dev/devmm_svm and /dev/hisi_hdc into the container, check their owner, and stop other containers
      that hold them.
    example: '[ERROR] dcmi init failed, error code: -8005'

  - id: hint-container-asks-for-gpu
    match: [could not select device driver, nvidia-container-cli]
    cause: The container asks for NVIDIA GPUs.
    fix: >-
      Drop --gpus or the compose file's GPU reservation. Use the project's image for Ascend, and map the NPUs with
      --device.
    example: 'docker: Error response from daemon: could not select device driver ""'

  - id: hint-image-unknown
    match: [manifest unknown, pull access denied, ErrImagePull, ImagePullBackOff]
    cause: The registry has no image of that name and tag, needs a login, or cannot be reached.
    fix: Copy the name from the registry's list of tags, which differ by chip and system, and try `docker pull` by hand.
    example: 'Error response from daemon: manifest for made:1 not found: manifest unknown'

  - id: hint-image-not-unpacked
    match: invalid tar header
    cause: This system's Docker could not unpack a layer of the image, as happens on Kylin, or the file is damaged.
    fix: Pull the image for this CPU on another machine, and bring it over with `docker save` and `docker load`.
    example: 'failed to register layer: archive/tar: invalid tar header'

  - id: hint-docker-not-reached
    match: connect to the Docker daemon
    cause: Docker does not run, or this user may not use it.
    fix: >-
      Check `systemctl status docker`, and use sudo or join the group docker. If it stopped after
      /etc/docker/daemon.json changed, check that file.
    example: 'Cannot connect to the Docker daemon at unix:///made.sock'

  - id: hint-volume-not-mounted
    match: ['MountVolume.SetUp failed', 'hostPath type check failed']
    cause: A path that the pod mounts is missing on that node, or is not of the stated type.
    fix: Create it on that node, with the owner that the pod expects, or correct the pod's volume.
    example: 'MountVolume.SetUp failed for volume "made"'

  - id: hint-pod-devices-refused
    match: [Allocate failed due to, UnexpectedAdmissionError]
    cause: The node's device plugin could not give the pod its NPUs.
    fix: >-
      Read the device plugin's log on that node, and check that `npu-smi info` works there and lists the cards as
      healthy.
    example: 'Allocate failed due to rpc error: made'

  - id: hint-slurm-cancelled
    match: '*** … CANCELLED AT '
    cause: Somebody cancelled the job with scancel, or Slurm did because another of its tasks failed.
    fix: >-
      `sacct -j JOB -o JobID,State%30` shows who cancelled it. If the job had hung, analyse the logs of all its nodes
      together.
    example: 'slurmstepd: error: *** JOB 7 ON node-a CANCELLED AT 2026-03-02T08:00:00 ***'

  - id: hint-chip-not-detected
    match:
      - Get chip info failed
      - Unable to recognize chip name
      - {regex: '(?i)set .{0,20}SOC_VERSION', contains: SOC_VERSION}
      - ascend soc type failed
    cause: >-
      The build asks npu-smi for the chip, and got no usable answer, as in an image build or on a machine with no NPU.
    fix: >-
      Name the chip yourself, as the project's guide says. For vllm-ascend, set SOC_VERSION, such as ascend910b1 for A2.
    example: 'RuntimeError: Get chip info failed: made'

  - id: hint-pip-replaced
    match: dependency resolver does not currently take into account
    cause: pip did install the package, but others now lack the versions that they need.
    fix: >-
      Read the lines below it. If they name torch or torch-npu, put back the torch that torch-npu needs; many other
      conflicts do no harm.
    example: "ERROR: pip's dependency resolver does not currently take into account all the packages"

  - id: hint-pip-system-python
    match: externally-managed-environment
    cause: pip may not change the system's own Python.
    fix: Install into a virtual environment (`python3 -m venv`) or one of conda.
    example: 'error: externally-managed-environment'

  - id: hint-download-failed
    match:
      - "unable to access 'http"
      - request canceled while waiting for connection
      - TLS handshake timeout
      - Cannot connect to proxy
      - {regex: '(?i)(fail\w* to|error:) download|download\w* .{0,40}failed', contains: ownload}
    unless: [huggingface.co, modelscope.cn, ertificate]
    cause: A download failed, mostly as this machine or container has no way to that host.
    fix: >-
      Try the address with `curl` from the same place. Set a proxy or a mirror, for Docker in its daemon's settings, or
      fetch the file elsewhere.
    example: "fatal: unable to access 'https://example.com/made.git/': timed out"
