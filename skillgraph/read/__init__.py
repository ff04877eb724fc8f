"""Files to model. A bad file gives a finding, and the rest carries on."""
