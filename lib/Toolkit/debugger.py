"""Teaches gdb the virtual GPU's threads. The stand-ins for cuda-gdb and rocgdb load it."""

import os

import gdb  # type: ignore[import]

LIBRARY_FOLDERS = tuple(folder + "/" for folder in os.environ["GPUPORT_LIBRARY_FOLDERS"].split(":"))


def coordinates(name: str) -> str:
    value = gdb.parse_and_eval(name)
    return "({},{},{})".format(*(int(value[axis]) for axis in "xyz"))


def is_users(frame: gdb.Frame) -> bool:
    place = frame.find_sal()
    if place.symtab is None or not place.line or "libgpuport-runtime" in (gdb.solib_name(frame.pc()) or ""):
        return False
    return not place.symtab.fullname().startswith(LIBRARY_FOLDERS)


def show_users_line() -> None:
    frame = gdb.newest_frame()
    while frame is not None and not is_users(frame):
        frame = frame.older()
    if frame is None:
        print("Build with -g -G to stop at the line of the error.")
        return
    frame.select()
    gdb.execute("frame")


class ErrorBreakpoint(gdb.Breakpoint):  # type: ignore[misc]
    """Stops where a check has just reported an error."""

    def __init__(self) -> None:
        super().__init__("__gpuport_error_found", internal=True)
        self.silent = True


def on_stop(event: gdb.StopEvent) -> None:
    if any(isinstance(point, ErrorBreakpoint) for point in getattr(event, "breakpoints", [])):
        show_users_line()


class Focus(gdb.Command):  # type: ignore[misc]
    """Show the block and the thread that are running.

    The virtual GPU runs one thread at a time. To get to another, give a breakpoint a condition:
    break FILE:LINE if threadIdx.x == 5 && blockIdx.x == 1"""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if any(letter.isdigit() for letter in argument):
            raise gdb.GdbError(
                "The virtual GPU runs one thread at a time. Use: break LINE if threadIdx.x == N"
            )
        print(f"block {coordinates('blockIdx')}, thread {coordinates('threadIdx')}")


def on_new_library(event: gdb.NewObjFileEvent) -> None:
    if not error_breakpoints and "libgpuport-runtime" in (event.new_objfile.filename or ""):
        error_breakpoints.append(ErrorBreakpoint())


error_breakpoints: list[gdb.Breakpoint] = []
gdb.events.stop.connect(on_stop)
gdb.events.new_objfile.connect(on_new_library)
Focus()
