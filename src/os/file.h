// Whole-file reads and writes. Failures throw SystemError unless a function says otherwise.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.h"

namespace fabric {

// Reads to the end, and throws Error once there are more than `limit` bytes. `name` is for errors.
std::string read_all(const Fd& file, const std::string& name, size_t limit, size_t expected = 0);
void write_all(const Fd& file, const std::string& name, std::string_view content);

// Nothing if the file does not exist. Anything but a regular file is an error, so a FIFO or a
// device cannot hang the caller.
std::optional<std::string> read_file(const std::string& path, size_t limit);
// The same for a name in a folder; a link is not followed.
std::optional<std::string> read_file_at(const Fd& folder, const std::string& name, size_t limit);

enum class Durability { cached, synced };

// Readers see the old content or the new, never a part of it.
void replace_file_at(const Fd& folder, const std::string& name, std::string_view content,
                     mode_t mode, Durability durability = Durability::cached);

// Whether another process has a write lock on the file, as Slurm's daemons do on their pid files.
bool is_locked(const std::string& path);

// The names in a folder, in natural order, without "." and "..". The descriptor may be O_PATH.
std::vector<std::string> list_folder(const Fd& folder);

// Opens a folder below `parent` and follows no link. The result is empty if it does not exist.
Fd open_folder_at(const Fd& parent, const std::string& name);
// The same, but makes it first if need be, with exactly this mode whatever the umask.
Fd ensure_folder_at(const Fd& parent, const std::string& name, mode_t mode);
// Opens a folder by a path that only root can steer. It must exist.
Fd open_folder(const std::string& path);

}  // namespace fabric
