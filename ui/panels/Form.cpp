#include "ui/panels/Form.h"

#include "ui/panels/Widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace refrain::ui {

void askWithForm(QWidget& window, const QString& title, const QString& hint,
                 const std::vector<std::pair<QString, QWidget*>>& fields, const std::function<void()>& accept) {
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("form");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setMinimumWidth(26 * window.fontMetrics().height());
    auto* form = new QFormLayout(dialog);
    form->addRow(mutedLabel(hint));
    for (const auto& [caption, field] : fields) {
        form->addRow(caption, field);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, accept);
    dialog->open();
}

QLineEdit* lineEdit(const char* name, const QString& text, const QString& placeholder) {
    auto* field = new QLineEdit(text);
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

void askForFiles(QWidget& window, const QString& title, const QString& folder, bool several,
                 const std::function<void(const QStringList&)>& accept) {
    auto* dialog = new QFileDialog(&window, title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(several ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::filesSelected, &window, accept);
    dialog->open();
}

} // namespace refrain::ui
