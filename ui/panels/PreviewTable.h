// The first rows of a file, under a header that gives each column's name, kind and sparkline.
#pragma once

#include <QTableView>

namespace refrain::ui {

class PreviewModel;
class Theme;

class PreviewTable : public QTableView {
public:
    PreviewTable(PreviewModel& model, const Theme& theme);

private:
    void fitColumns();
    void showFirstUnreadable();
};

} // namespace refrain::ui
