# No test or example may depend on the user's own tuning file.
set(ENV{KILN_TUNING} off)
