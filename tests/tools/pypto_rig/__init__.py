"""The parts of pypto-rig."""
