"""The only code that opens a path or calls git. A bad file gives a finding, and the rest carries on."""
