// What the flags of each command say, and the function that carries it out.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"
#include "app/cli/ParameterFlags.h"
#include "engine/live/Watcher.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace refrain::cli {

/// Of every command that reads a series, computes and writes the result.
struct SeriesOptions {
    ImportFlags input;
    ComputeFlags compute;
    OutputFlags output;
};

/// The command that each analysis in the table has.
struct AnalysisOptions : SeriesOptions {
    const Analysis* analysis = nullptr;
    ParameterFlags settings;
    bool curves = false;
    std::string scores;  ///< Where to write the anomaly score of every row; empty for nowhere.
    std::string project; ///< Of an analysis with parts: where to save one; empty for nowhere.
    std::string only;    ///< The one part to give; empty for all.
};

void runAnalysisCommand(const AnalysisOptions& options, const std::stop_token& stop);

/// `batch`: one table for many files.
struct BatchOptions : SeriesOptions {
    std::vector<std::string> paths;
    bool recursive = false;
    std::string window;
    std::vector<std::string> columns;
    bool allColumns = false;
    std::string normalFile;
    bool ranks = false;
};

/// When a file fails, the rest go on, and this throws once the table is written.
void runBatch(const BatchOptions& options, const std::stop_token& stop);

/// `bench`: how long a profile takes. With no file, a series is generated.
struct BenchOptions : SeriesOptions {
    std::string kind = "walk";
    std::int64_t length = std::int64_t{1} << 17;
    std::int64_t window = 100;
    int repeats = 3;
    KindFlags profile;
};

void runBench(const BenchOptions& options, const std::stop_token& stop);

/// `devices`: the processors that can compute a profile.
struct DevicesOptions {
    bool measure = false;
    int threads = 0;
    OutputFlags output;
};

void runDevices(const DevicesOptions& options, const std::stop_token& stop);

/// `events`: the event table of a project, or of a data file and lists of events.
struct EventsOptions {
    ImportFlags input;
    std::string file; ///< One of the project's; empty for that of the current series.
    std::vector<std::string> imports;
    std::vector<std::string> added;
    std::vector<std::string> kinds;    ///< Of the project's anomalies.
    bool beyond = false;               ///< Work on those that the data no longer has rows for.
    std::optional<std::string> within; ///< These four choose the events that are changed and listed.
    std::optional<std::string> withLabel;
    std::string order = "time";
    std::int64_t first = 0;
    std::optional<std::string> label;
    std::string verdict;
    bool removes = false;
    std::string per;
    OutputFlags output;
};

void runEvents(const EventsOptions& options, const std::stop_token& stop);

/// `forecast`: three forecasts of every row, and the surprise.
struct ForecastOptions : SeriesOptions {
    ParameterFlags training;
    std::string model;
    std::string saveModel;
};

void runForecast(const ForecastOptions& options, const std::stop_token& stop);

/// `inspect`: how a file is read.
struct InspectOptions {
    ImportFlags input;
    OutputFlags output;
    int threads = 0;
    std::string choicesFile = {};
};

void runInspect(const InspectOptions& options, const std::stop_token& stop);

/// `profile`: the matrix profile, one row a window.
struct ProfileOptions : SeriesOptions {
    SecondSeriesFlags against; ///< Series B of an AB join.
    std::string window;
    std::string project; ///< Where to save one; empty for nowhere.
    KindFlags profile;
};

using ProfileComputer = std::function<ProfileResult(const ProfileRequest&)>;

void runProfile(const ProfileOptions& options, const std::stop_token& stop);

/// Reads and writes as runProfile() does, and leaves the rest to `compute`.
void runProfileWith(const ProfileComputer& compute, const ProfileOptions& options, const std::stop_token& stop);

/// `tune`: finds and remembers the fastest kernels, and manages what is remembered.
/// With no file, a random walk is generated.
struct TuneOptions : SeriesOptions {
    std::vector<std::string> kinds;
    std::vector<std::string> metrics;
    std::vector<std::string> precisions;
    std::vector<std::string> families;
    std::vector<std::int64_t> windows;

    std::optional<double> budgetSeconds;
    bool exhaustive = false;
    std::int64_t length = 0;
    std::string compare;
    bool noStore = false;

    // At most one of these, which then takes the place of a sweep.
    bool list = false;
    std::optional<std::string> show;
    std::optional<std::string> pin;
    bool reset = false;
    std::string hint;
};

void runTune(const TuneOptions& options, const std::stop_token& stop);

/// `variants`: the kernels that --variant can name.
struct VariantsOptions {
    OutputFlags output;
};

void runVariants(const VariantsOptions& options, const std::stop_token& stop);

/// `watch`: a line of JSON for each anomaly, as the rows arrive.
struct WatchCommandOptions {
    ImportFlags input;
    std::string window;
    std::vector<std::string> columns;
    bool allColumns = false;
    std::int64_t history = WatchOptions().history;
    bool skipsExisting = false;
};

/// Ends with standard input, or else when it is interrupted.
void runWatch(const WatchCommandOptions& options, const std::stop_token& stop);

} // namespace refrain::cli
