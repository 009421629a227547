// Chooses the second series of an AB join: none, another column, or a column of another file.
#pragma once

#include <QComboBox>

#include <memory>
#include <vector>

namespace refrain {
struct Table;
}

namespace refrain::ui {

struct AppContext;

class ReferencePicker : public QComboBox {
    Q_OBJECT

public:
    explicit ReferencePicker(AppContext& context);

private:
    struct Choice {
        std::shared_ptr<const Table> table;
        std::size_t column;
    };

    void listChoices();
    void choose(int item);

    AppContext& m_context;
    std::shared_ptr<const Table> m_openTable;
    std::vector<Choice> m_choices; ///< The items between the first, "Itself", and the last, "Another file".
};

} // namespace refrain::ui
