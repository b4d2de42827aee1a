// Make a practice problem and open it, from the course map or from a link in a notebook.
import { asker } from "./server.js";

const LINK = "#practice-"; // and then a topic, or nothing to have one chosen

export async function plugin(library) {
  const { Notification } = await library("@jupyterlab/apputils");
  const ask = await asker(library);

  function topicOf(element) {
    const control = element.closest?.(`#mrcourse-map [data-practice], a[href^="${LINK}"]`);
    return control?.dataset.practice ?? control?.getAttribute("href").slice(LINK.length);
  }

  async function onClick(app, event) {
    const topic = topicOf(event.target);
    if (topic === undefined) return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab would look for a heading of that name
    if (event.detail > 1) return; // a double click asks for one problem
    const { path, message } = await ask("practice", { topic });
    if (message) Notification.emit(message, path ? "info" : "error", { autoClose: 10000 });
    if (path) await app.commands.execute("docmanager:open", { path });
  }

  function activate(app) {
    document.addEventListener("click", (event) => onClick(app, event), { capture: true });
  }

  return { id: "mrcourse:practice", autoStart: true, activate };
}
