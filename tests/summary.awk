# Reads the output of tests, Lua's and cmocka's. Prints the skipped cases and the totals.
/^SKIP / && !listed[$0]++ { print }
/^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$/ { passed += $1; failed += $3; skipped += $5 }
/^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
/^\[  FAILED  \] .*[0-9]+ test\(s\), listed/ { failed += $(NF - 3) }
/^\[  SKIPPED \] .*[0-9]+ test\(s\), listed/ { skipped += $(NF - 3) }
/^\[  SKIPPED \] [A-Za-z_0-9]+$/ && !listed[$4]++ { print "SKIP " $4 }
END { printf "Cases: %d passed, %d failed, %d skipped\n", passed, failed, skipped }
