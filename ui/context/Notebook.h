// Changes the workspace's notes, masks and dismissals in steps that can be undone.
#pragma once

#include "ui/models/Workspace.h"

#include <QUndoStack>

#include <functional>

namespace refrain::ui {

class Notebook : public QUndoStack {
public:
    explicit Notebook(Workspace& workspace) : m_workspace(workspace) {
        connect(&workspace, &Workspace::tableChanged, this, &QUndoStack::clear);
    }

    /// `name` completes "Undo ...". An edit that changes nothing is no step.
    void change(const QString& name, const std::function<void(Annotations&)>& edit) {
        Annotations next = m_workspace.annotations();
        edit(next);
        if (next != m_workspace.annotations()) {
            push(new Step(name, m_workspace, std::move(next)));
        }
    }

private:
    class Step : public QUndoCommand {
    public:
        Step(const QString& name, Workspace& workspace, Annotations next)
            : QUndoCommand(name), m_workspace(workspace), m_before(workspace.annotations()), m_after(std::move(next)) {}

        void undo() override { m_workspace.setAnnotations(m_before); }
        void redo() override { m_workspace.setAnnotations(m_after); }

    private:
        Workspace& m_workspace;
        Annotations m_before;
        Annotations m_after;
    };

    Workspace& m_workspace;
};

} // namespace refrain::ui
