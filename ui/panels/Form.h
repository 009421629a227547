#pragma once

#include <QString>

#include <functional>
#include <vector>

class QLineEdit;
class QWidget;

namespace refrain::ui {

/// Opens a dialog of named fields, and calls `accept` if the user agrees.
void askWithForm(QWidget& window, const QString& title, const QString& hint,
                 const std::vector<std::pair<QString, QWidget*>>& fields, const std::function<void()>& accept);

QLineEdit* lineEdit(const char* name, const QString& text, const QString& placeholder = {});

/// Has the user choose files that exist.
void askForFiles(QWidget& window, const QString& title, const QString& folder, bool several,
                 const std::function<void(const QStringList&)>& accept);

} // namespace refrain::ui
