"""The job that the examples run, from an installed Python package."""

import clrecur

result = clrecur.rqa(clrecur.roessler(2000), dim=3, delay=6, threshold=1.2)
print(f"DET {result.measures['DET']:.6f}")
