# Collective communication. Most of these errors are a rank's wait for another. The language is in docs/rules.md.
plog_level: error
rules:
  - id: hccl-connect-timeout
    summary: A rank timed out while connecting to a peer
    role: victim
    traits: [connect_wait, network_failed]
    match: ['@EI0006', wait socket establish timeout, LINK_ERROR_INFO, '[Connect][Qp]get qp status timeout']
    cause: A peer did not reach its first collective in time (120 s by default), or cannot be reached.
    look_at: [peer, setup]
    fix: Find that peer. If it is only slow, raise HCCL_CONNECT_TIMEOUT on all ranks; else check the NPUs' addresses and TLS settings.
    examples:
      match: 'EI0006: [PID: 7] 2025-01-02-03:04:05.006.007 Getting socket times out.'
      no_match: HCCL_CONNECT_TIMEOUT set by default to [120]s

  - id: hccl-notify-timeout
    summary: A rank timed out waiting for a peer in a collective
    role: victim
    traits: [network_failed, long_wait]
    match: ['@EI0002', '@507048', hccl fftsplus task timeout, 'Task run failed…taskType[Notify Wait]',
            'Task run failed…TASK_NOTIFY_WAIT]', '[Timeout][AIV]Task run failed', 'missionError[…CCU Mission Task Killed']
    cause: A peer never joined the collective. The stall began one timeout, by default about 30 minutes, before this line.
    look_at: peer
    facts: &lost_peer 'Cluster Exception Location[IP/ID]:[{lost_address:text}/{lost_device:number}]'
    fix:
      - &go_to_lost_peer 'HCCL''s heartbeat names device {lost_device} of {lost_address}: read the logs of its process.'
      - Find the rank that failed or stalled first. Raise HCCL_EXEC_TIMEOUT only for a long pause that you know of.
    examples:
      match:
        - 'Task run failed, base information is streamID:[5], taskID[9], taskType[Notify Wait], tag[AllReduce_g]'
        - 'Task run failed, base information is streamID(sqId):[5], taskID(sqeId):[9], taskType:[TaskParamType::TASK_NOTIFY_WAIT]'
        - '[TaskExecStage][Timeout][AIV]Task run failed, base information is streamID:[5], taskID[9], taskType[Task AIV]'
        - 'InstrId[9]: dieId[0], missionId[1], missionError[CCUM Execute Error(0x09), CCU Mission Task Killed(0x02)]'
      no_match: ['Task run failed, base information is taskType[Memcpy]', HCCL_EXEC_TIMEOUT=1800]

  - id: hccl-peer-lost
    summary: A rank lost its connection to a peer
    role: victim
    traits: network_failed
    plog_level: any  # a heartbeat event may be in the run log only
    match: ['Cluster Exception Location[IP/ID]', Transport init error, '[Recv][RaSocket]…recv fail']
    cause: The peer exited, hangs, or is cut off.
    look_at: peer
    facts: *lost_peer
    fix: [*go_to_lost_peer, 'Go to the peer that the line names, and read its logs.']
    examples:
      match: 'Cluster Exception Location[IP/ID]:[192.0.2.1/3], ExceptionType:[Heartbeat Lost Occurred]'
      no_match: Transport init success

  - id: hccl-p2p-timeout
    summary: A rank timed out waiting for another device of its host
    role: victim
    match: ['@EI0010', connected p2p timeout]
    facts: 'remote physic id:{peer_device:number}'
    cause: The process of that device never enabled peer access.
    look_at: peer
    fix:
      - 'Read the logs of the process on physical device {peer_device} of this host.'
      - Find the process of this host that failed or started late.
    examples:
      match:
        - text: 'connected p2p timeout, timeout:120 s. local logicDevid:0, remote physic id:1'
          facts: {peer_device: 1}
      no_match: 'connected p2p success, take time [40]us'

  - id: hccl-different-planes
    summary: The chosen devices of a 16-device server have no direct link
    role: root
    certain: true
    match: in module 1 are not on the same plane
    supersedes: hccl-p2p-timeout
    codes: [EI0010]
    cause: Between the server's two modules, device N is linked only to device N+8.
    look_at: setup
    fix: Choose devices of one module, or pairs N and N+8, with ASCEND_RT_VISIBLE_DEVICES. Or set HCCL_INTRA_ROCE_ENABLE=1 to go through the network.
    examples:
      match: 'Communication_Error_P2P(EI0010): Reason: Device ID 1 in module 0 and device ID 10 in module 1 are not on the same plane.'
      no_match: 'Communication_Error_P2P(EI0010): P2P communication failed.'

  - id: hccl-ipc-memory
    summary: HCCL could not share its buffer with the other devices
    role: root
    match: IPC memory allocation failed due to
    supersedes: hccl-peer-lost
    cause: Each rank maps the buffers of all its peers, and together they pass the limit of shared device memory.
    look_at: setup
    fix: Lower HCCL_BUFFSIZE on every rank, to at most 3 TB divided by twice the number of ranks.
    examples:
      match: '[Create][DestLink]Transport init error! IPC memory allocation failed due to possible memory limit exceeded.'
      no_match: 'Transport init error! createLink para:rank[0]'

  - id: hccl-rendezvous-timeout
    summary: Not every rank reached the root rank in time
    role: victim
    traits: connect_wait
    match: ['@EI0015', topo exchange…get socket timeout]
    cause: Some ranks did not start, or cannot reach the root's address.
    look_at: [peer, setup]
    fix: Check the absent ranks, HCCL_SOCKET_IFNAME and firewalls.
    examples:
      match: 'topo exchange server get socket timeout! timeout[120 s]'
      no_match:
        - topo exchange server get socket success
        - '[WARNING] HCCL(7,python3):2026-01-02-03:04:05.006.007 [s.cc:9] [7]topo exchange server get socket timeout! timeout[60 s]'

  - id: hccl-same-device
    summary: Two ranks of one communicator use the same NPU
    role: root
    certain: true
    match: 'Rank {one:number} of node {host:text} has the same physical device ID {physical_device:number} as the rank {other:number}'
    supersedes: hccl-rendezvous-timeout
    codes: [EI0015]
    message: 'Ranks {one} and {other} both use device {physical_device} of {host}'
    cause: The ranks did not each choose their own device, or there are more ranks than devices.
    look_at: [code, setup]
    fix: Call torch.npu.set_device(local_rank) before the first collective, and start no more ranks on a machine than ASCEND_RT_VISIBLE_DEVICES lists.
    examples:
      match:
        - text: 'Ranktable_Detect(EI0015): Reason: Rank 1 of node 192.0.2.1 has the same physical device ID 0 as the rank 0.'
          facts: {one: 1, other: 0, physical_device: 0}
      no_match: 'Ranktable_Detect(EI0015): Reason: Receiving message from the root node timed out.'

  - id: hccl-resource
    summary: HCCL could not get a stream, an event or an RDMA queue
    role: either
    match: {regex: 'Failed to allocate resource ?\[?(?P<resource>qp|stream|event|notify)\b', contains: Failed to allocate resource}
    supersedes: device-oom  # older releases say "Memory resources are exhausted" for each of them
    codes: [EI0007]
    message: 'HCCL could not get a resource of the kind {resource}'
    cause: Each communicator takes some, and the device has a fixed number.
    look_at: [code, setup]
    fix: Make fewer process groups, destroy those no longer used, and capture fewer graphs.
    examples:
      match:
        - text: 'Resource_Error(EI0007): Failed to allocate resource qp with info CreateQp. Reason: Resources are exhausted.'
          facts: {resource: qp}
        - 'EI0007: Failed to allocate resource[stream] with info [streamType:1]. Reason: Memory resources are exhausted.'
      no_match: 'Resource_Error(EI0007): Failed to allocate resource DeviceMemory with info Malloc, size:64 bytes.'

  - id: hccl-cqe-error
    summary: A transfer to a peer (RDMA or UB) ran out of retries
    role: victim
    traits: network_failed
    plog_level: any  # older releases log it in the run log only
    match: ['@EI0013', '@EI0018', 'cqe err status[', 'cqe error status[']
    cause: The peer is dead, or the link to it is bad.
    look_at: [peer, hardware]
    fix: See whether the peer exited first. If not, check the network ports at both ends.
    examples:
      match:
        - 'cqe err status[12], time:[2025-01-02 03:04:05], ip:[198.51.100.7]'
        - 'Execution_Error_UB_CQE(EI0018): An error CQE occurred during operator execution.'
      no_match: 'poll cqe status[0]'

  - id: hccl-ccu-transfer-failed
    summary: A transfer of the CCU, which runs collectives on the Ascend 950, failed at its peer
    role: victim
    match:
      - 'missionError[Transaction '
      - 'missionError[Remote Operation Error'
    cause: The peer is dead, or the link to it is bad.
    look_at: [peer, hardware]
    fix: See whether the peer exited first. If not, check the network ports at both ends.
    examples:
      match: 'InstrId[9]: dieId[0], missionId[1], missionError[Transaction ACK Timeout(0x05)]'
      no_match: 'InstrId[9]: dieId[0], missionId[1], missionError[Unsupported Opcode(0x01)]'

  - id: hccl-ccu-fault
    summary: The CCU, which runs collectives on the Ascend 950, faulted
    role: either
    match: {regex: 'missionError\[(?P<status>[^\]]+)\]', contains: '], missionError['}
    unless: [Task Killed, 'missionError[Transaction ', 'missionError[Remote Operation Error']
    message: 'The CCU faulted in a collective: {status}'
    cause: An ECC error or poisoned data points at the hardware; an overflow or NaN at the data; an access error at a buffer.
    look_at: [code, hardware]
    fix: Check the collective's buffers and values, and the device's health with `npu-smi info -t health -i N`.
    examples:
      match:
        - text: 'InstrId[9]: dieId[0], missionId[1], missionError[Memory ECC Error(0x08)]'
          facts: {status: Memory ECC Error(0x08)}
      no_match: 'InstrId[9]: dieId[0], missionId[1], missionError[CCUM Execute Error(0x09), CCU Mission Task Killed(0x02)]'

  - id: suspect-remote
    summary: An access to another device's memory failed
    role: victim
    match: ['@507057', SUSPECT REMOTE ERROR]
    cause: A peer's memory went away, or this device accessed it out of bounds.
    look_at: [peer, code]
    fix: Look for a core fault or an exit on any rank.
    examples:
      match: 'NPU function error: SUSPECT REMOTE ERROR, error code is 507057'
      no_match: 'HcclCommInitRootInfo success,take time [507057]us'

  - id: watchdog-abort
    summary: The HCCL watchdog ended the process
    role: echo
    match: HCCL watchdog thread terminated with exception
    cause: The watchdog saw another error, or a collective that did not end.
    look_at: [code, peer]
    fix: Read the error before it, on this rank and on the others.
    examples:
      match: '[Rank 0] HCCL watchdog thread terminated with exception: collective timeout'
      no_match: '[Rank 0] HCCL watchdog thread terminated normally'

  - id: hccl-init-failed
    summary: An HCCL communicator could not be made
    role: echo
    match: ['HCCL function error: …CommInit', 'HCCL function error: HcclGetRootInfo', 'HCCL error in: ']
    facts: ['HCCL function error: …error code is {result:number}']
    message: 'An HCCL communicator could not be made: {block}'
    cause:
      - when: {result: '5'}
        text: HCCL does not support this chip, this choice of devices or a setting of the communicator.
      - A port, address or setting is wrong, two ranks share a device, or a peer is absent.
    look_at: setup
    fix:
      - when: {result: '5'}
        text: >-
          Analyse the plog, by default under ~/ascend/log, which names what is not supported. Try one device, or
          another set of devices, and check that this CANN supports HCCL on this product.
      - >-
        Analyse the plog of every rank, by default under ~/ascend/log, for the EI or EJ code that says why. Meanwhile
        end leftover jobs (`npu-smi info`), give each rank its own device, and across machines check HCCL_SOCKET_IFNAME
        and the NPUs' network.
    examples:
      match: 'HCCL function error: hcclCommInitRootInfoConfig(numRanks, &rootInfo, rank), error code is 1'
      no_match: 'HCCL function error: HcclAllReduce, error code is 1'

  - id: hccl-buffsize
    summary: HCCL_BUFFSIZE is too small for a MoE exchange
    role: root
    certain: true
    match: HCCL_BUFFSIZE…is too SMALL
    codes: [561002]
    facts: ['NEEDED_HCCL_BUFFSIZE…= {needed_mb:number}MB', 'expected HCCL_BUFFSIZE is …= {needed_mb:number}MB']
    message: 'HCCL_BUFFSIZE is too small: the MoE exchange needs {needed_mb} MB'
    cause: The exchange needs a window that grows with the batch size and the number of experts.
    look_at: setup
    fix:
      - 'Set HCCL_BUFFSIZE={needed_mb} or more on every rank.'
      - Set HCCL_BUFFSIZE on every rank to at least the MB that the message prints.
    examples:
      match:
        - text: HCCL_BUFFSIZE is too SMALL, k = 8, NEEDED_HCCL_BUFFSIZE((bs * h) * 2) = 412MB, HCCL_BUFFSIZE=200MB.
          facts: {needed_mb: 412}
        - text: HCCL_BUFFSIZE is too SMALL, m = 64 expected HCCL_BUFFSIZE is ((m * k) * 3 + 3MB)= 682MB, HCCL_BUFFSIZE=200MB.
          facts: {needed_mb: 682}
      no_match: HCCL_BUFFSIZE=200

  - id: hccl-port-in-use
    summary: HCCL's port is already taken
    role: root
    match:
      - '@EI0019'
      - '@EI0020'
      - '@EJ0003'
      - The IP address and port have been bound already
      - the IP address and port have been bound already
      - 'and port {port:number} have already been bound'
    message: ['HCCL''s port {port} is already taken']
    cause:
      - {when: {code: EI0020}, text: &on_npu 'Another process uses the same NPU, and has its port.'}
      - {when: {port: 16666}, text: *on_npu}
      - {when: {code: EI0019}, text: Another job or program on this host has the port.}
      - Another job on this host has the port (60000 and up on the host, 16666 on the NPU).
    look_at: setup
    fix:
      - when: {code: EI0020}
        text: &npu_range Stop that process (`npu-smi info` lists it). To share an NPU on purpose, set HCCL_NPU_SOCKET_PORT_RANGE=auto on every rank.
      - {when: {port: 16666}, text: *npu_range}
      - {when: {code: EI0019}, text: 'Stop that job, or give each job its own HCCL_IF_BASE_PORT.'}
      - >-
        Stop that job. Else, for a port of the host, give each job its own HCCL_IF_BASE_PORT; for port 16666, set
        HCCL_NPU_SOCKET_PORT_RANGE=auto on every rank.
    examples:
      match:
        - 'EJ0003: Failed to bind the IP port.'
        - text: 'Communication_Error_Bind_IP_Port(EI0020): Reason: The IP address 192.0.2.1 and port 16666 have already been bound.'
          facts: {code: EI0020, port: 16666}
      no_match:
        - 'Listen on ip[192.0.2.1], port[16666] success'
        - 'ra socket listen could not start, due to the port[60000] has already been bound. please try another port'

  - id: hccp-leftover
    summary: The device's network process (HCCP) did not start
    role: root
    match: '@EJ0001'
    cause: An earlier job still holds the device, or two ranks of this job use the same one.
    look_at: setup
    fix: End that job's processes (`npu-smi info` lists them), wait 10 s, and start again. If there are none, check that each rank sets a device of its own.
    examples:
      match: 'EJ0001: Failed to initialize the HCCP process.'
      no_match: 'what does EJ0001 mean?'

  - id: hccl-link-down
    summary: The NPU's network link is down
    role: root
    traits: port_down
    match: ['@EI0009', '@EJ0002', 'ra rdev init failed, ret(-67)', 'ra hdc message process failed ret(-67)']
    # Older releases give EI0009 for any link that could not be made.
    unless: ['[Create][DestLink]', Create Dest error]
    cause: A cable, optical module or switch port is at fault. A line about a port in use after it misleads.
    look_at: hardware
    fix: Run `hccn_tool -i N -link -g` for each NPU, and check the cable, module and switch of the one that is down.
    examples:
      match:
        - 'ra rdev init failed, ret(-67)'
        - 'Communication_Error_Initialize_Transport(EI0009): Device 3 transport init error. Reason: The network port is down.'
      no_match:
        - 'ra rdev init success, ret(0)'
        - 'EI0009: Transport init error. Reason: [Create][DestLink]Create Dest error!'

  - id: hccl-args-differ
    summary: Ranks called a collective with different arguments
    role: root
    certain: true
    match:
      - '@EI0005'
      - 'CMD information {argument:text} check fail. local[{local:text}], remote[{remote:text}]'
      - '[ParameterConflict]…check fail'
      - '[CompareFrame]…check fail'
    supersedes: hccl-peer-lost
    message:
      - 'Ranks called a collective with different arguments: {argument} is {local} here and {remote} on the peer'
      - 'Ranks called a collective with different arguments: {block}'
    cause: The ranks disagree on the count, the dtype or the operation, or else on an HCCL setting or the rank table.
    look_at: code
    fix: Make shapes and branches equal on all ranks. If the line speaks of a CRC, compare the HCCL variables and rank tables of all machines.
    examples:
      match:
        - 'EI0005: The arguments for collective communication are inconsistent between ranks'
        - text: |
            [InitChannelStage][ParameterConflict]CMD information count check fail. local[4096], remote[2048]
            Transport init error! createLink para:rank[0]
          facts: {argument: count, local: 4096, remote: 2048}
      no_match: 'add error_code EI0005 success'

  - id: hccl-config
    summary: An HCCL setting is wrong
    role: root
    certain: true
    match:
      - '@EI0001'
      - '@EI0004'
      - '@EI0014'
      - '@EI0016'
      - '@EI0017'
      - is not found in the nic list
      - get host ip fail by socket Ifname
      - '@EJ0004'
      - in the ranktable is inconsistent with the IP
    message: 'An HCCL setting is wrong: {block}'
    cause: An HCCL environment variable or the rank table has a value that HCCL refuses.
    look_at: setup
    fix: Correct the item that the line names.
    examples:
      match: ['EI0004: The ranktable is invalid', 'get host ip fail by socket Ifname. name[eth9]']
      no_match: get host ip success by socket Ifname

  - id: hccl-bad-argument
    summary: A collective refused a dtype or an argument
    role: root
    certain: true
    match: '@EI0003'
    message: 'A collective refused a dtype or an argument: {block}'
    cause: HCCL does not support this dtype or value for the operation.
    look_at: code
    fix: Cast the tensor, or correct the argument that the line names.
    examples:
      match: 'EI0003: In [HcclAllReduce], value [float64] for parameter [dataType] is invalid.'
      no_match: 'add error_code EI0003 success'

  - id: hccl-tls-mismatch
    summary: TLS is on for some NPUs and off for others
    role: root
    certain: true
    match: [tlsStatus are inconsistent, {regex: 'for config +"tls" +is invalid', contains: ' for config '}]
    supersedes: hccl-config
    codes: [EI0016]
    cause: NPUs with different TLS settings cannot connect.
    look_at: setup
    fix: Run `hccn_tool -i N -tls -g` for every NPU of every host, and make the settings equal.
    examples:
      match:
        - the tlsStatus are inconsistent between ranks
        - '[InitGroupStage][RanktableCheck] Value Disable for config "tls" is invalid. Expected: "All ranks are consistent.'
        - 'Config_Error(EI0016): Value Disable for config  "tls"  is invalid. Expected value: "All ranks are consistent.'
      no_match: 'tlsStatus[1]'
