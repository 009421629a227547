// Destroys things on a background thread. Joining a job's thread, or returning a gigabyte to the system, takes
// longer than the GUI thread can spare.
#pragma once

#include <memory>
#include <utility>

namespace refrain::ui {

/// Drops this reference on the deleting thread.
void deleteInBackground(std::shared_ptr<const void> object);

/// Waits until everything handed to deleteInBackground() is gone, jobs included. For the end of main(), when no window
/// is left.
void finishBackgroundDeletes();

/// Like std::make_shared, but the object is destroyed on the deleting thread, whichever owner lets go last.
template <typename T, typename... Arguments>
std::shared_ptr<const T> makeSharedOffThread(Arguments&&... arguments) {
    return std::shared_ptr<const T>(new T(std::forward<Arguments>(arguments)...),
                                    [](const T* object) { deleteInBackground(std::shared_ptr<const T>(object)); });
}

} // namespace refrain::ui
