"""Prints the cases of a doctest program that need an OpenCL driver, as a filter: driver_cases.py PROGRAM."""

import os
import subprocess
import sys
import tempfile
from xml.etree import ElementTree


def cases_that_fail_without_drivers(program: str) -> list[str]:
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "OCL_ICD_VENDORS": empty + "/"}
        report = subprocess.run([program, "--reporters=xml"], env=environment, capture_output=True)
    if report.returncode < 0:
        sys.exit(f"{program} crashes without a driver")
    cases = ElementTree.fromstring(report.stdout.decode(errors="replace")).iter("TestCase")
    failed = "OverallResultsAsserts[@test_case_success='false']"
    return [case.attrib["name"] for case in cases if case.find(failed) is not None]


if __name__ == "__main__":
    print(",".join(name.replace(",", "\\,") for name in cases_that_fail_without_drivers(sys.argv[1])))
