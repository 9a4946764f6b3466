"""Writes what Canvas and Moodle hand an instructor, around the assignment in argv[1]."""

import io
import sys
import zipfile
from pathlib import Path

right = (Path(sys.argv[1]) / "solution.cu").read_text()
wrong = (Path(sys.argv[1]) / "starter.cu").read_text()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


canvas = {
    "first_101_9001_squares.cu": right,
    "second_LATE_102_9002_squares-1.cu": right,
    "third_103_9003_work.zip": zipped({"../../squares.cu": wrong, "__MACOSX/._squares.cu": "\0"}),
    "fourth_104_9004_report.pdf": "%PDF",
    "fifth_105_9005_work.zip": zipped({"squares.cu": " " * (17 << 20)}),
}
moodle = {
    "Étudiante Zéro_201_assignsubmission_file/squares.cu": right,
    "=1+1_202_assignsubmission_file_/squares.cu": wrong,
    "<b>_203_assignsubmission_file/squares.cu": right,
    "__MACOSX/<b>_203_assignsubmission_file/._squares.cu": "\0",
}
Path("canvas.zip").write_bytes(zipped(canvas))
Path("moodle.zip").write_bytes(zipped({"Course/" + name: text for name, text in moodle.items()}))
Path("canvas.csv").write_text(
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Squares (8)\n"
    "    Points Possible,,,,,5,20.00\n"
    '"First, A",101,,,S1,4,\n"Second, B",102,,,S1,3,\n"Third, C",103,,,S1,2,\n'
    '"Fourth, D",104,,,S1,1,7\n'
)
# As a spreadsheet saves it where the comma is the decimal mark.
Path("moodle.csv").write_bytes(
    (
        "Worksheet;;;;\r\n\r\nIdentifier;Full name;Grade;Maximum Grade;Feedback comments\r\n"
        "Participant 201;Étudiante Zéro;;7,50;\r\nParticipant 202;=1+1;;7,50;\r\n"
    ).encode("utf-16")
)
