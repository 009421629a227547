#include "app/cli/Commands.h"
#include "app/cli/Console.h"
#include "app/cli/Flags.h"
#include "engine/io/read/bytes/ByteStream.h"
#include "engine/io/write/AtomicFile.h"
#include "engine/io/write/JsonWriter.h"
#include "engine/live/FileTail.h"
#include "engine/live/LiveRows.h"
#include "engine/live/StreamWatcher.h"
#include "engine/series/WindowLength.h"

#include <algorithm>
#include <chrono>
#include <thread>

#ifdef _WIN32
#include <io.h>
#else
#include <poll.h>
#include <unistd.h>
#endif

namespace refrain::cli {
namespace {

constexpr std::chrono::milliseconds lookInterval{100};
/// After so many looks that find nothing, what is known is told without waiting for more rows.
constexpr int looksUntilPause = 5;

StreamWatcher watcherFor(const WatchCommandOptions& options) {
    WatchOptions watching{.history = options.history};
    const std::optional<double> seconds = parseDuration(options.window);
    if (!seconds && !options.window.empty() && options.window != "auto") {
        watching.window = parseWholeNumber("--window", options.window, shortestWindow, options.history);
    }
    return {watching, seconds};
}

LiveColumns columnsFor(const WatchCommandOptions& options) {
    LiveColumns columns{options.columns, options.allColumns};
    if (!options.input.column.empty()) {
        columns.names.push_back(options.input.column);
    }
    return columns;
}

void writeAlert(std::ostream& out, const Alert& alert) {
    JsonWriter json(out);
    json.beginObject(JsonWriter::Layout::OneLine);
    json.member("position", alert.novelty.position);
    json.member("length", alert.novelty.length);
    json.member("score", alert.novelty.score);
    json.key("reasons").array(alert.novelty.reasons);
    for (const std::int64_t end : {0, 1}) {
        json.key(end == 0 ? "time" : "end_time");
        if (alert.ends.kind == TimeKind::None) {
            json.null();
        } else if (alert.ends.hasTimestamps()) {
            json.value(alert.ends.text(end));
        } else {
            json.value(alert.ends.elapsed[end]);
        }
    }
    json.key("columns").array(alert.columns);
    json.end();
}

class StreamWatch {
public:
    explicit StreamWatch(const WatchCommandOptions& options)
        : m_rows(options.input.options, columnsFor(options), options.input.steps), m_watcher(watcherFor(options)) {}

    void add(std::string_view lines, bool isLast) {
        const std::vector<LiveRows::Part> parts = m_rows.add(lines, isLast);
        std::ranges::for_each(m_rows.takeNotices(), printNotice);
        print(m_watcher.add(parts));
    }

    void pause() { print(m_watcher.flush()); }

    void finish() {
        pause();
        if (m_watcher.isLearning()) {
            printNotice("The rows ended while there were still too few to know what is usual.");
        }
    }

    bool isSilent = false;

private:
    void print(std::span<const Alert> alerts) const {
        for (const Alert& alert : alerts.first(isSilent ? 0 : alerts.size())) {
            writeStandardOutput([&](std::ostream& out) { writeAlert(out, alert); });
        }
    }

    LiveRows m_rows;
    StreamWatcher m_watcher;
};

/// Empty when nothing came for a moment, and absent at the end.
std::optional<std::string> readWhatHasCome(int descriptor) {
    std::string bytes(1 << 16, '\0');
#ifndef _WIN32
    if (pollfd input{descriptor, POLLIN, 0}; poll(&input, 1, lookInterval.count()) <= 0) {
        return "";
    }
#endif
    const auto count = read(descriptor, bytes.data(), static_cast<unsigned>(bytes.size()));
    return count > 0 ? std::optional(bytes.substr(0, count)) : std::nullopt;
}

void watchPipe(StreamWatch& watch, std::FILE* pipe, const std::stop_token& stop) {
    std::string pending;
    for (int idle = 0; !stop.stop_requested();) {
        const std::optional<std::string> bytes = readWhatHasCome(fileno(pipe));
        if (!bytes) {
            watch.add(pending, true);
            return;
        }
        watch.add(takeWholeLines(pending += *bytes), false);
        if (idle = bytes->empty() ? idle + 1 : 0; idle == looksUntilPause) {
            watch.pause();
        }
    }
}

void watchFile(StreamWatch& watch, const WatchCommandOptions& options, const std::stop_token& stop) {
    FileTail tail(options.input.file);
    watch.isSilent = options.skipsExisting;
    for (int idle = 0; !stop.stop_requested();) {
        const FileTail::Lines lines = tail.take();
        if (lines.restarted) {
            printNotice("The file was truncated or replaced. The history is kept, and positions count on.");
        }
        watch.add(lines.text, false);
        if (idle = lines.text.empty() ? std::min(idle, looksUntilPause) + 1 : 0;
            idle == looksUntilPause || (idle > 0 && watch.isSilent)) {
            watch.pause();
            watch.isSilent = false;
        }
        std::this_thread::sleep_for(idle > 0 ? lookInterval : std::chrono::milliseconds(0));
    }
}

} // namespace

void runWatch(const WatchCommandOptions& options, const std::stop_token& stop) {
    if (!options.input.rows.empty() || !options.input.joined.empty()) {
        throw InputError("A watch takes every row of one file. Leave out --rows and --join.");
    }
    StreamWatch watch(options);
    if (std::error_code ignored; options.input.file == "-") {
        watchPipe(watch, stdin, stop);
    } else if (std::filesystem::is_fifo(options.input.file, ignored)) {
        watchPipe(watch, io::openFile(options.input.file).get(), stop);
    } else {
        watchFile(watch, options, stop);
    }
    watch.finish();
    throwIfStopped(stop);
}

} // namespace refrain::cli
