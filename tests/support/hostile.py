"""Text that some reader would run, fetch or typeset if we let it."""

HOSTILE_TITLE = '=1+1 </script><img src="x.png" onerror="window.ran=1"> & "{{x}}"'
HOSTILE_WORDS = ("</script><b>", "$\\frac$", "=2+2")
HOSTILE_NAMES = ("![](x.png)", "</script><b>", "$x$", "=1+1")
