# The headers of 0.1 that have only moved: each old path, and then the new one.
set(movedHeaders
    engine/analysis/Chain.h engine/algorithms/Chain.h
    engine/analysis/Channels.h engine/algorithms/Channels.h
    engine/analysis/Discords.h engine/algorithms/Discords.h
    engine/analysis/DistanceScanner.h engine/algorithms/DistanceScanner.h
    engine/analysis/Findings.h engine/algorithms/Findings.h
    engine/analysis/Mask.h engine/algorithms/Mask.h
    engine/analysis/Matches.h engine/algorithms/Matches.h
    engine/analysis/Occurrences.h engine/algorithms/Occurrences.h
    engine/analysis/PanProfile.h engine/algorithms/PanProfile.h
    engine/analysis/Readout.h engine/algorithms/Readout.h
    engine/analysis/Regimes.h engine/algorithms/Regimes.h
    engine/analysis/Shape.h engine/algorithms/Shape.h
    engine/analysis/Snippets.h engine/algorithms/Snippets.h
    engine/analysis/SuggestWindow.h engine/algorithms/SuggestWindow.h
    engine/analysis/SummaryGrid.h engine/algorithms/SummaryGrid.h
    engine/analysis/Task.h engine/algorithms/Task.h
    engine/analysis/WindowLength.h engine/algorithms/WindowLength.h
    engine/checkpoint/CheckpointFile.h engine/profile/CheckpointFile.h
    engine/checkpoint/CheckpointKeeper.h engine/profile/CheckpointKeeper.h
    engine/checkpoint/Checkpoints.h engine/profile/Checkpoints.h
    engine/checkpoint/JobIdentity.h engine/profile/JobIdentity.h
    engine/export/AtomicFile.h engine/output/AtomicFile.h
    engine/export/CsvText.h engine/output/CsvText.h
    engine/export/JsonWriter.h engine/output/JsonWriter.h
    engine/forecast/ForecastExport.h engine/export/ForecastExport.h
    engine/tuning/Lookup.h engine/profile/TuningLookup.h
    engine/tuning/Reference.h engine/autotune/Reference.h
    engine/tuning/Search.h engine/autotune/Search.h
    engine/tuning/TrialRunner.h engine/autotune/TrialRunner.h
    engine/tuning/Tuner.h engine/autotune/Tuner.h
)
