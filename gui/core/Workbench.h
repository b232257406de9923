#pragma once

#include "engine/recipe/Recipe.h"
#include "gui/core/CarryOver.h"
#include "gui/core/Format.h"
#include "gui/core/view/HistogramZoom.h"
#include "gui/core/view/ObjectList.h"
#include "gui/core/view/Readouts.h"
#include "gui/core/view/Viewer.h"
#include "gui/core/worker/DocumentLoader.h"

namespace umatscope {

/// The open document and the user's recipe, and the rule that a change of either starts a run.
/// Panels read, edit and listen to it and its parts, and so never need to know each other.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench(Recipe recipe, const Storage& storage);

    Messages& messages() { return m_messages; }
    EngineWorker& worker() { return m_worker; }
    Runs& runs() { return m_runs; }
    Viewer& viewer() { return m_viewer; }
    Readouts& readouts() { return m_readouts; }
    ObjectList& objects() { return m_objects; }
    HistogramZoom& zoom() { return m_zoom; }

    /// The folder that --cache-dir would name for the same storage, or empty for the standard ones.
    const Path& cacheFolder() const { return m_cacheFolder; }
    const Recipe& recipe() const { return m_recipe; }
    const Chain& chain() const { return m_recipe.chain; }
    const Document& document() const { return m_document; }
    const Report& report() const { return m_runs.outcome().report; }

    /// What the recipe asks of the open document.
    Request request() const;
    /// A plan that reads the open image and the recipe's files, for whoever saves anything.
    FilePlan filePlan() const;
    /// What the selector takes, which a user's kernel before it can have given another depth.
    StepInput stepInput() const { return report().steps.empty() ? m_document.source.stepInput() : report().selected; }

    /// What a parameter of the selection shows: a method's latest answer, else the user's value, else what ran.
    Value shownValue(const Parameter& parameter) const;

    bool isOpening() const { return m_loader.loading().has_value(); }

    /// Whether nothing is being opened or run.
    bool isSettled() const { return !m_loader.loading() && !m_worker.has(EngineWorker::Slot::Run); }

    /// Whether the current settings have no result, and none is on its way.
    bool lacksResult() const { return m_document.empty() || awaitsRun() || (isSettled() && m_runs.isStale()); }

    /// What the user is waiting for, or empty.
    QString activity() const;

    /// Changes the recipe, and reruns if that changed anything.
    void edit(const std::function<void(Recipe&)>& change);

    /// Takes the chain and the reading of a stored recipe. Throws Error if its files or the open image do not allow it.
    void takeRecipe(Recipe stored);

    /// Goes back to the chain and the area of an earlier recipe, which was set on an image of that shape.
    void revertTo(const Recipe& earlier, const Shape& setFor);

    /// Whether the user has changed the chain, the channel or the area, by a control or by an option.
    bool isEdited() const { return m_isEdited; }

    /// The recipe without what was chosen for the user, to suit the open file.
    Recipe chosenRecipe() const;

    /// Sets one option. Setting what a method chooses takes over from that method.
    void set(std::string_view name, const Value& value);

    /// Sets one of the values that only the user's kernel in that step knows.
    void setKernelValue(std::size_t step, const std::string& name, double value);
    void setMeasuring(bool measures);

    /// The entry of the chain whose card is selected, or nothing for the source's card.
    std::optional<std::size_t> selected() const;
    void select(std::optional<std::size_t> entry);
    /// The latest run of an entry. Null if it is switched off, or has not run as it stands.
    const StepReport* reportOf(std::size_t entry) const;
    const StepReport* selectedReport() const { return selected() ? reportOf(*selected()) : nullptr; }
    /// Whether the selected step gives a picture that is not the result.
    bool canShowAlone() const;
    /// Shows what the selected step gives in place of the result.
    void showAlone(bool isAlone);
    std::optional<std::size_t> shownAlone() const { return m_showsAlone && canShowAlone() ? selected() : std::nullopt; }
    /// A capture runs only once its kernel has been asked for.
    bool awaitsRun() const { return m_document.source.capture && !m_recipe.options().has(key::kernel); }
    void rerun();

    /// Makes the current result, with its kernel's time, the reference.
    void pinResult();
    void showBuffer(const BufferView& view);

    /// Each supersedes a load that is under way. On failure the open document stays.
    void open(const Path& path, const QString& placeInFolder = {});
    void openPasted(const QByteArray& encoded);
    void reload();

    /// For playing: starts to read the open file's pages beside the runs, in the order that `pageAfter` gives on
    /// another thread. Opening anything ends that.
    void startFeed(std::function<int(const Document&)> pageAfter);
    DocumentLoader& loader() { return m_loader; }
    /// Makes a page of the feed the open one. If only its pixels differ, `pageTurned` is the only signal.
    void turnTo(const Document& page);
    const Path& askedPath() const { return m_loader.askedPath(); }

    /// Such as "3 of 8", if the open image was reached by stepping through its folder.
    QString placeInFolder() const { return m_document.path == m_browsed.first ? m_browsed.second : QString(); }

    /// Where a dialog starts: that name in the folder of the open file, or else in that of the last file.
    QString besideImage(const Path& name = {}) const { return pathText(m_folder / name); }
    void setLastFolder(const Path& folder) { m_folder = folder; }

signals:
    void recipeChanged();
    /// Another card is selected, or is shown alone.
    void selectionChanged();
    void documentChanged();
    void pageTurned();
    /// The user is about to draw an area of that kind on the picture.
    void areaWanted(umatscope::Area::Kind kind);
    void activityChanged();
    void openFailed(const umatscope::Failure& failure);

private:
    void load(const Document& start);
    void forgetChoicesOfTheFile();
    void followChain(const Recipe& before);
    void adopt(const Document& document);
    QStringList carryOverTo(const Document& document);
    bool dropWhatFails(const Failure& failure);
    void abandonLoad(const Failure& failure);

    Recipe m_recipe;
    Path m_cacheFolder;
    Document m_document;
    CarryOver m_carryOver;
    Path m_folder;
    std::pair<Path, QString> m_browsed;
    bool m_isEdited = false;
    /// The recipe's band is only the one that a hyperstack opens on, so it means nothing for the next file.
    bool m_isBandOfTheFile = false;
    /// By its stage and its place in that, since a method that comes or goes moves the entries behind it.
    std::optional<std::pair<Stage, std::size_t>> m_selected{{Stage::Select, 0}};
    bool m_showsAlone = false;
    /// The open camera has failed, and a reload must open it anew.
    bool m_hasLostCamera = false;
    /// The chain comes from the document before, and the user has not touched it since.
    bool m_isCarriedOver = false;
    /// While a capture is open.
    Chain m_chainOfImages;
    /// They are told with the next result, since dropping a method can open the image anew, which clears all notices.
    QStringList m_droppedNotices;
    /// The channel to go back to once the selection no longer needs colours.
    Channel m_plainChannel = Channel::Grey;
    Messages m_messages;
    EngineWorker m_worker;
    Runs m_runs{m_worker};
    Viewer m_viewer{m_runs, m_messages};
    Readouts m_readouts{m_runs};
    ObjectList m_objects{m_runs};
    HistogramZoom m_zoom{m_runs};
    DocumentLoader m_loader;
};

} // namespace umatscope
