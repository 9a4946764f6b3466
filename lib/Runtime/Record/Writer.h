// Writes the file that Format.h describes, within a limit on its size.

#ifndef GPUPORT_RUNTIME_RECORD_WRITER_H
#define GPUPORT_RUNTIME_RECORD_WRITER_H

#include "Runtime/Core/Memory.h"
#include "Runtime/Record/Format.h"

#include <cstdio>
#include <initializer_list>
#include <string_view>
#include <unordered_map>

namespace gpuport::rt {

class RecordWriter {
public:
  /// Keeps at most \p Limit bytes of buffers in \p File.
  RecordWriter(FILE *File, uint64_t Limit);

  template <typename Entry>
  void add(const Entry &Fields,
           std::initializer_list<std::string_view> Texts = {}) {
    addEntry(Entry::Type,
             {reinterpret_cast<const char *>(&Fields), sizeof Fields}, Texts);
  }
  /// Adds an entry that has no fields, and empties the file's buffer.
  void mark(record::EntryType Type);

  /// Describes part of \p Memory by its digest alone.
  static record::Snapshot digest(const Allocation &Memory, size_t Offset,
                                 size_t Size);
  /// Also keeps its bytes and their kinds, if there is room.
  record::Snapshot keep(const Allocation &Memory, size_t Offset, size_t Size);

private:
  void addEntry(record::EntryType Type, std::string_view Fields,
                std::initializer_list<std::string_view> Texts);
  uint64_t store(std::string_view Bytes, uint64_t Digest);
  void put(const void *Bytes, size_t Size);

  FILE *File;
  uint64_t Position = 0;
  uint64_t RoomForContents;
  uint64_t RoomForEntries = uint64_t{256} << 20;
  /// Where large contents are, by digest, so that a repeat costs no room.
  std::unordered_map<uint64_t, uint64_t> Stored;
};

} // namespace gpuport::rt

#endif
