// Chooses the second series of an AB join: none, another column, or a column of another file.
#pragma once

#include "engine/study/Source.h"

#include <QComboBox>

namespace refrain::ui {

struct AppContext;

class ReferencePicker : public QComboBox {
    Q_OBJECT

public:
    explicit ReferencePicker(AppContext& context);

private:
    void listChoices();
    void choose(int item);

    AppContext& m_context;
    std::vector<SeriesDef> m_choices; ///< The items between the first, "Itself", and the last, "Another file".
};

} // namespace refrain::ui
