// A recorded run, read back. Buffer contents stay in the mapped file, so memory
// does not grow with their size.

#ifndef GPUPORT_VERIFY_RECORDING_H
#define GPUPORT_VERIFY_RECORDING_H

#include "Report/Finding.h"
#include "Runtime/Record/Format.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

namespace gpuport {

struct Recording {
  struct Buffer : record::Buffer {
    llvm::StringRef Name, File;
    /// The kernel parameters that pointed into it: symbol and index, then the
    /// first offset pointed to.
    std::map<std::pair<llvm::StringRef, uint64_t>, uint64_t> Uses;
  };

  /// Part of a buffer at one moment.
  struct Span {
    const Buffer *Of = nullptr;
    uint64_t Offset = 0, Size = 0, Digest = 0;
    /// Null if there was no room to keep them.
    const char *Bytes = nullptr;
    /// Null if every byte is of OnlyKind.
    const abi::ValueKind *Kinds = nullptr;
    abi::ValueKind OnlyKind = abi::ValueKind::Bytes;

    abi::ValueKind kindAt(uint64_t Index) const {
      return Kinds ? Kinds[Index] : OnlyKind;
    }
    Span slice(uint64_t From, uint64_t Count) const;
  };

  struct Launch : record::Launch {
    llvm::StringRef Name, Symbol, File;
    std::vector<Span> Written;
  };

  struct Result : record::Result {
    Span Contents;
    llvm::StringRef DestinationName;
  };

  struct Print {
    uint64_t Launch, Thread;
    llvm::StringRef Text;
  };

  struct Wording {
    llvm::StringRef Text, Meaning;
  };

  /// Fails for a file that is missing, of another version, or damaged.
  static llvm::Expected<Recording> read(llvm::StringRef Path);
  static llvm::Expected<Recording>
  read(std::unique_ptr<llvm::MemoryBuffer> Bytes);

  /// The buffer that \p Address is in or just past, or null.
  const Buffer *bufferAt(uint64_t Address) const;
  /// Whether \p Value could be a pointer of the recorded process.
  bool isAddress(uint64_t Value) const;

  std::unique_ptr<llvm::MemoryBuffer> File;
  record::Process Process = {};
  std::map<uint64_t, Buffer> Buffers;
  std::map<uint64_t, const Buffer *> BuffersByAddress;
  std::vector<Launch> Launches;
  std::vector<Result> Results;
  /// Those that reached the host.
  std::vector<Print> Prints;
  std::vector<Wording> Wordings;
  /// Whether it covers the whole run.
  bool Complete = false;
};

/// "'d_sum' (allocated at add.cu:31)".
std::string describe(const Recording::Buffer &Memory);

} // namespace gpuport

#endif
