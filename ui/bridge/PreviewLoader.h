// Reads the start of a source in the background, again for every change of the options.
#pragma once

#include "engine/io/Preview.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/bridge/JobLane.h"

namespace refrain::ui {

class PreviewLoader : public JobLane {
    Q_OBJECT

public:
    void load(const DataSource& source, const ImportOptions& options) {
        start([this, source, options](const JobContext& job) {
            job.deliver([this, preview = makeSharedOffThread<Preview>(previewTable(source, options))] {
                emit loaded(preview);
            });
        });
    }

signals:
    void loaded(const std::shared_ptr<const refrain::Preview>& preview);
};

} // namespace refrain::ui
