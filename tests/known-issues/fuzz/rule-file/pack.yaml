rules:
  - id: mine
    role: root
    cause: [{when: {disk: a}, text: 'It is {code}.'}, No room.]
    fix: Free {disk}.
    all:
      - [&full 'disk {disk}…at 0xAb, {used:number}', '@507035']
      - [{regex: 'gone (?P<why>\w+)', contains: gone}, {detector: breakpoint-moved}]
    facts: *full
    unless: retrying
    codes: [EZ1001]
    examples:
      match: {text: "disk a at 0xab, 3\ngone now", facts: {used: 3}}
      no_match: |
        gone now
