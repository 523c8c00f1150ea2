"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const GREY = "#d5d9de";
const MOST_SVG_DOTS = 5000;
const MOST_ROWS = 300;
const LOOK = { font: { family: "system-ui, sans-serif", color: "#1c2430" }, hoverlabel: { bgcolor: "#fff" } };
const CONFIG = { responsive: true, displayModeBar: false, typesetMath: false };

// plotly reads tags and entities in every text that it is given.
const plain = (text) => String(text).replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

async function unpack(packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const stream = bytes.stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / 2;
  return Array.from({ length: count }, (_, at) => planes[at] + 256 * planes[count + at]);
}

const places = Promise.all([unpack(data.x), unpack(data.y)]);
const webGL = data.ids.length > MOST_SVG_DOTS && !!document.createElement("canvas").getContext("webgl");
let drawing = Promise.resolve();

// One drawing at a time, so that the last choice is the one that stays.
function redraw(picked) {
  drawing = drawing.then(() => drawMap(picked)).catch(reportError);
}

async function drawMap(picked) {
  const key = byId("colour").value || byId("level").value;
  const level = data.colourings[byId("level").value];
  const { values, colours, rounded, name, codes: packed } = data.colourings[key];
  const [[x, y], clusters, codes] = await Promise.all([places, unpack(level.codes), unpack(packed)]);
  const count = Math.min(codes.length, webGL ? Infinity : MOST_SVG_DOTS);
  const rows = Array.from({ length: count }, (_, at) => count - 1 - at);
  const shown = (row) => (picked === undefined ? codes[row] < values.length : codes[row] === picked);
  const value = (row) => (rounded ? "≈ " : "") + (values[codes[row]] ?? "none");
  const dots = (part, marker) => ({
    type: webGL ? "scattergl" : "scatter",
    mode: "markers",
    x: part.map((row) => x[row]),
    y: part.map((row) => y[row]),
    hoverinfo: "text",
    hovertext: part.map(
      (row) => `<b>${plain(data.ids[row])}</b><br>cluster ${clusters[row]}` + (name ? `<br>${plain(name)}: ${plain(value(row))}` : ""),
    ),
    marker: { size: Math.max(2, Math.min(11, 45 / count ** 0.29)), opacity: 0.85, ...marker },
  });
  const coloured = rows.filter(shown);
  const numbers = coloured.map((row) => (colours ? colours[codes[row]] : values[codes[row]]));
  // A few extreme values would leave all others one colour.
  const sorted = colours ? [] : Float64Array.from(numbers).sort();
  const [cmin, cmax] = [0.01, 0.99].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const scale = { colorscale: "Viridis", colorbar: { thickness: 12, len: 0.6, outlinewidth: 0 }, ...(cmin < cmax && { cmin, cmax }) };
  const traces = [
    dots(rows.filter((row) => !shown(row)), { color: GREY }),
    dots(coloured, { color: numbers, ...(!colours && scale) }),
  ];
  const annotations = level.numbers.map(([number, x, y]) => ({
    x, y, text: `<b>${number}</b>`, showarrow: false, font: { size: 14 }, bgcolor: "rgba(255, 255, 255, 0.85)", borderpad: 1,
  }));
  const layout = {
    ...LOOK, annotations, showlegend: false, hovermode: "closest", uirevision: "keep the zoom",
    margin: { l: 0, r: 0, t: 0, b: 0 }, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x" },
  };
  const config = { ...CONFIG, displayModeBar: "hover", displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "autoScale2d", "toImage"]] };
  await Plotly.react("map-plot", traces, layout, config);
  drawLegend(data.colourings[key], picked);
  byId("drawn").textContent = count < data.total ? `A random ${count.toLocaleString("en")} of the samples are drawn, with every cluster among them.` : "";
  byId("map-plot").dataset.shows = key;
}

function drawLegend({ name, values, colours }, picked) {
  const legend = byId("legend");
  legend.replaceChildren();
  add(legend, "b", { textContent: name ?? "" });
  colours?.forEach((colour, code) => {
    const className = picked === undefined || picked === code ? "" : "faded";
    const entry = add(legend, "button", { className, onclick: () => redraw(code === picked ? undefined : code) });
    add(entry, "span", { className: "key" }).style.background = colour;
    entry.append(values[code]);
  });
}

function colourBy(key) {
  byId("colour").value = key;
  byId("map").scrollIntoView();
  redraw();
}

function listMarkers() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [wanted, way] = [byId("marker-cluster").value, byId("direction").value];
  const found = data.markers.filter(
    (row) => (!wanted || row.cluster === +wanted) && (!way || row.direction === way) &&
      words.every((word) => `${row.feature} ${row.view}`.toLowerCase().includes(word)),
  );
  byId("found").textContent = `${found.length.toLocaleString("en")} found` + (found.length > MOST_ROWS ? `; the first ${MOST_ROWS} are shown` : "");
  byId("marker-rows").replaceChildren();
  for (const marker of found.slice(0, MOST_ROWS)) {
    const row = add(byId("marker-rows"), "tr");
    for (const textContent of [marker.cluster, marker.view]) add(row, "td", { textContent });
    add(add(row, "td"), "button", { className: "chip", textContent: marker.feature }).dataset.colour = marker.key;
    const means = [marker.inside, marker.outside].map((mean) => +mean.toPrecision(3));
    for (const textContent of [marker.auc.toFixed(2), marker.change?.toFixed(2) ?? "", ...means]) {
      add(row, "td", { className: "number", textContent });
    }
  }
}

async function drawHeat({ keys, names, auc }) {
  const clusters = auc[0].map((_, number) => number);
  const longest = Math.max(...names.map((name) => name.replace(/[^\0-\u2dff]/g, "--").length));
  const margin = { l: 60, r: 90, t: 5, b: 15 + 7 * longest };
  const heat = {
    type: "heatmap", z: clusters.map((number) => auc.map((row) => row[number])), zmin: 0, zmax: 1, xgap: 1, ygap: 1,
    colorscale: [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]],
    colorbar: { thickness: 12, outlinewidth: 0, lenmode: "pixels", len: 110, y: 1, yanchor: "top", tickvals: [0, 0.5, 1], title: { text: "AUC", side: "right" } },
    hoverinfo: "text",
    hovertext: clusters.map((number) => names.map((name, at) => `${plain(name)}<br>cluster ${number}: AUC ${auc[at][number]}`)),
  };
  const axis = { fixedrange: true, showgrid: false, zeroline: false, ticks: "", tickfont: { size: 11 } };
  const cell = (count, room) => Math.max(13, Math.min(28, room / count)) * count;
  const plot = await Plotly.newPlot("heat-plot", [heat], {
    ...LOOK, margin,
    width: margin.l + margin.r + cell(names.length, byId("heat-plot").clientWidth - margin.l - margin.r),
    height: margin.t + Math.max(margin.b + cell(clusters.length, 300), 130),
    xaxis: { ...axis, tickvals: [...names.keys()], ticktext: names.map(plain), tickangle: -90 },
    yaxis: { ...axis, tickvals: clusters, autorange: "reversed", title: { text: "Cluster" } },
  }, { ...CONFIG, responsive: false });
  plot.on("plotly_click", ({ points }) => colourBy(keys[points[0].x]));
}

function drawCurve(name, across, up) {
  if (!byId(`${name}-plot`)) return;
  const [x, y] = [0, 1].map((part) => data[name].map((point) => point[part]));
  const line = { x, y, mode: x.length > 50 ? "lines" : "lines+markers", line: { color: "#0072b2" }, hoverinfo: "x+y" };
  const axis = (text) => ({ title: { text, standoff: 12 }, fixedrange: true, automargin: true, zeroline: false });
  const layout = { ...LOOK, height: 200, margin: { l: 0, r: 0, t: 5, b: 0 }, xaxis: axis(across), yaxis: axis(up) };
  Plotly.newPlot(`${name}-plot`, [line], layout, CONFIG);
}

const groups = {};
for (const [value, { name, group }] of Object.entries(data.colourings)) {
  if (!group) continue;
  groups[group] ??= add(byId("colour"), "optgroup", { label: group });
  add(groups[group], "option", { value, textContent: name });
}
byId("colour").onchange = () => redraw();
byId("level").onchange = ({ target }) => {
  for (const table of document.querySelectorAll("[data-level]")) table.hidden = table.dataset.level !== target.value;
  redraw();
};
document.onclick = ({ target }) => {
  const chip = target.closest("[data-colour]");
  if (chip) colourBy(chip.dataset.colour);
};
redraw();
if (data.markers.length) {
  const strength = (marker) => (marker.auc > 0.5 ? marker.auc : -marker.auc);
  data.markers.sort((a, b) => a.cluster - b.cluster || strength(b) - strength(a));
  for (const id of ["search", "marker-cluster", "direction"]) byId(id).oninput = listMarkers;
  listMarkers();
  if (data.heat.keys.length) drawHeat(data.heat);
}
drawCurve("evidence", "Number of clusters", "Evidence");
drawCurve("objective", "Sweep", "Objective");
