#include "Support/Private/FileView.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gpuport {

bool dropPrivileges() {
  constexpr uint32_t Kept =
      1U << CAP_CHOWN | 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER;
  __user_cap_header_struct Header = {_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct Sets[2] = {};
  if (syscall(SYS_capget, &Header, Sets) != 0)
    return false;
  uint32_t Left = geteuid() == 0 ? Sets[0].permitted & Kept : 0;
  Sets[0] = {.effective = Left, .permitted = Left};
  Sets[1] = {};
  return syscall(SYS_capset, &Header, Sets) == 0 &&
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

} // namespace gpuport
