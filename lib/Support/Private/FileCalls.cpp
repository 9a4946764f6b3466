#include "Support/Private/FileCalls.h"

#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

namespace gpuport {
namespace {

constexpr FileCall::FileArguments ByPath = {-1, 0}, ByFolderAndPath = {0, 1},
                                  ByDescriptor = {0, -1};

constexpr FileCall Calls[] = {
    {SYS_open, FileCall::Opens, ByPath, 1},
    {SYS_openat, FileCall::Opens, ByFolderAndPath, 2},
    {SYS_creat, FileCall::Creates, ByPath},
    {SYS_mkdir, FileCall::Creates, ByPath},
    {SYS_mkdirat, FileCall::Creates, ByFolderAndPath},
    {SYS_mknod, FileCall::Creates, ByPath},
    {SYS_mknodat, FileCall::Creates, ByFolderAndPath},
    {SYS_symlink, FileCall::Creates, {-1, 1}},
    {SYS_symlinkat, FileCall::Creates, {1, 2}},
    {SYS_link, FileCall::Creates, {-1, 1}, -1, ByPath},
    {SYS_linkat, FileCall::Creates, {2, 3}, -1, ByFolderAndPath},
    {SYS_rename, FileCall::Creates, {-1, 1}, -1, ByPath},
    {SYS_renameat, FileCall::Creates, {2, 3}, -1, ByFolderAndPath},
    {SYS_renameat2, FileCall::Creates, {2, 3}, -1, ByFolderAndPath},
    {SYS_fallocate, FileCall::Creates, ByDescriptor},
    {SYS_unlink, FileCall::Removes, ByPath},
    {SYS_unlinkat, FileCall::Removes, ByFolderAndPath},
    {SYS_rmdir, FileCall::Removes, ByPath},
    {SYS_chmod, FileCall::SetsMode, ByPath},
    {SYS_fchmod, FileCall::SetsMode, ByDescriptor},
    {SYS_fchmodat, FileCall::SetsMode, ByFolderAndPath},
    {SYS_chown, FileCall::SetsOwner, ByPath},
    {SYS_lchown, FileCall::SetsOwner, ByPath, -1, {}, true},
    {SYS_fchown, FileCall::SetsOwner, ByDescriptor},
    {SYS_fchownat, FileCall::SetsOwner, ByFolderAndPath, 4},
    {SYS_utimensat, FileCall::SetsTimes, ByFolderAndPath, 3},
    {SYS_truncate, FileCall::SetsSize, ByPath},
    {SYS_utime, FileCall::SetsOther, ByPath},
    {SYS_utimes, FileCall::SetsOther, ByPath},
    {SYS_futimesat, FileCall::SetsOther, ByFolderAndPath},
    {SYS_setxattr, FileCall::SetsOther, ByPath},
    {SYS_lsetxattr, FileCall::SetsOther, ByPath, -1, {}, true},
    {SYS_fsetxattr, FileCall::SetsOther, ByDescriptor},
    {SYS_removexattr, FileCall::SetsOther, ByPath},
    {SYS_lremovexattr, FileCall::SetsOther, ByPath, -1, {}, true},
    {SYS_fremovexattr, FileCall::SetsOther, ByDescriptor},
};

/// fchmodat2. The C library does without it and all that came after.
constexpr uint32_t FirstUnknownCall = 452;

constexpr sock_filter load(uint32_t Offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, Offset);
}
constexpr sock_filter loadArgument(uint32_t Position) {
  return load(offsetof(seccomp_data, args) + Position * sizeof(uint64_t));
}
constexpr sock_filter answer(uint32_t Action) {
  return BPF_STMT(BPF_RET | BPF_K, Action);
}
constexpr sock_filter fail(uint32_t Problem) {
  return answer(SECCOMP_RET_ERRNO | Problem);
}
/// Skips \p Count instructions unless the test holds.
constexpr sock_filter onlyIf(uint16_t Test, uint32_t Value, uint8_t Count = 1) {
  return BPF_JUMP(uint16_t(BPF_JMP | Test | BPF_K), Value, 0, Count);
}

} // namespace

const FileCall *findFileCall(uint64_t Number) {
  for (const FileCall &Call : Calls)
    if (Call.Number == Number)
      return &Call;
  return nullptr;
}

std::vector<sock_filter> makeFileCallFilter(bool ForLandlock) {
  constexpr sock_filter Allow = answer(SECCOMP_RET_ALLOW),
                        Stop = answer(SECCOMP_RET_TRACE);
  std::vector<sock_filter> Program = {
      load(offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0),
      answer(SECCOMP_RET_KILL_PROCESS),
      load(offsetof(seccomp_data, nr)),
      onlyIf(BPF_JGE, FirstUnknownCall),
      fail(ENOSYS)};
  auto On = [&](uint32_t Number, std::initializer_list<sock_filter> Steps) {
    Program.push_back(onlyIf(BPF_JEQ, Number, Steps.size()));
    Program.insert(Program.end(), Steps);
  };
  for (const FileCall &Call : Calls)
    if (Call.Effect == FileCall::Opens)
      On(Call.Number,
         {loadArgument(Call.Flags),
          onlyIf(BPF_JSET, O_ACCMODE | O_CREAT | O_TRUNC), Stop, Allow});
    else
      On(Call.Number, {Stop});
  On(SYS_io_uring_setup, {fail(ENOSYS)});
  On(SYS_openat2, {fail(ENOSYS)});
  // A listener of the program's own would take these calls from the tracer.
  On(SYS_seccomp,
     {loadArgument(1), onlyIf(BPF_JSET, SECCOMP_FILTER_FLAG_NEW_LISTENER),
      fail(EINVAL), Allow});
  // The requests of type 'T' are for terminals and for the descriptor itself.
  if (ForLandlock)
    On(SYS_ioctl, {loadArgument(1), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, 0xff00),
                   onlyIf(BPF_JEQ, 'T' << 8), Allow, fail(ENOTTY)});
  Program.push_back(Allow);
  return Program;
}

} // namespace gpuport
