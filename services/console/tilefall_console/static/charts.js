// Draws a Chart of charts.py with Plotly, which is fetched only by pages that have one.

const DAY = 86_400_000;
const TICKS = { count: ",~r", percent: ".0~%", dollars: "$,~r", cents: "$.2f" };
const HOVER = { count: ",.2~f", percent: ".1%", dollars: "$,.2f", cents: "$.3f" };

let loading;

function loadPlotly(styleIds) {
  loading ??= new Promise((resolve, reject) => {
    for (const id of styleIds) document.head.append(Object.assign(document.createElement("meta"), { id }));
    const src = new URL("plotly.min.js", import.meta.url);
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return loading;
}

const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

// Plotly reads tags and links in any label, and some labels are players' text.
const asText = (value) =>
  typeof value === "string"
    ? value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("$", "&#36;")
    : value;

function faded(hex, alpha) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return `rgba(${red},${green},${blue},${alpha})`;
}

/** `unfinished` is a day whose figure will still grow, and is drawn fainter. */
function tracesOf(series, index, unfinished) {
  const ink = color(series.color ?? `series-${(index % 8) + 1}`);
  const trace = { name: asText(series.name), x: series.x.map(asText), y: series.y, customdata: series.links };
  if (series.labels) trace.hovertext = series.labels.map(asText);
  if (series.kind === "bars") {
    const opacity = series.x.map((x) => (x === unfinished ? 0.45 : 1));
    return [{ ...trace, type: "bar", marker: { color: ink, opacity } }];
  }
  if (series.kind === "dots") return [{ ...trace, mode: "markers", marker: { color: ink, size: 8 }, cliponaxis: false }];
  if (series.kind === "area" && series.x.length > 2 && series.x.at(-1) === unfinished) {
    const over = { ...series, x: series.x.slice(0, -1), y: series.y.slice(0, -1) };
    const marker = { color: ink, size: 7, symbol: "circle-open" };
    const soFar = { name: `${trace.name} so far`, x: [unfinished], y: series.y.slice(-1), mode: "markers", marker, showlegend: false };
    return [...tracesOf(over, index), soFar];
  }
  // A value with no neighbour would draw no line at all.
  const alone = (_, at) => series.y[at - 1] == null && series.y[at + 1] == null;
  const line = {
    ...trace,
    mode: series.y.some((y, at) => y != null && alone(y, at)) ? "lines+markers" : "lines",
    marker: { size: series.y.map((y, at) => (alone(y, at) ? 6 : 0)), opacity: 1, line: { width: 0 } },
    line: { color: ink, width: 2, dash: series.kind === "dashed" ? "4px,3px" : "solid" },
    ...(series.kind === "area" && { fill: "tozeroy", fillcolor: faded(ink, 0.1) }),
  };
  return series.low ? [band(series, ink), line] : [line];
}

function band({ x, low, high }, ink) {
  const known = [...x.keys()].filter((at) => low[at] != null);
  const back = [...known].reverse();
  return {
    x: [...known, ...back].map((at) => x[at]),
    y: [...known.map((at) => high[at]), ...back.map((at) => low[at])],
    mode: "none", fill: "toself", fillcolor: faded(ink, 0.13), hoverinfo: "skip", showlegend: false,
  };
}

function xAxis(chart, width) {
  const xs = chart.series.flatMap((series) => series.x);
  const room = Math.max(3, Math.floor(width / 80));
  switch (chart.x_axis) {
    case "days": {
      const days = new Set(xs).size;
      return { type: "date", tickformat: "%-d %b", hoverformat: "%a %-d %b %Y", tick0: xs[0], dtick: DAY * Math.ceil(days / room) };
    }
    case "names":
      return { type: "category", dtick: Math.ceil(new Set(xs).size / (room * 2.2)) };
    case "percent":
      return { type: "linear", range: [0, 1.01], tickformat: TICKS.percent, hoverformat: HOVER.percent };
    default:
      return { type: "linear", tickformat: "d", ...(new Set(xs).size <= room * 1.5 && { dtick: 1 }) };
  }
}

function yAxis(chart) {
  const highest = chart.series.flatMap((series) => series.y).reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const axis = { tickformat: TICKS[chart.y_axis], hoverformat: HOVER[chart.y_axis], nticks: 6 };
  if (chart.y_axis === "percent" && highest > 0.8) return { ...axis, range: [0, 1.04] };
  if (chart.y_axis === "dollars" && highest < 1) axis.hoverformat = HOVER.cents;
  if (chart.y_axis === "dollars" && highest >= 0.05 && highest < 5) axis.tickformat = TICKS.cents;
  if (chart.y_axis === "count" && highest < 5) axis.dtick = 1;
  return highest ? { ...axis, rangemode: "tozero" } : { ...axis, range: [0, 1] };
}

function layoutOf(chart, holder) {
  const font = { family: getComputedStyle(holder).fontFamily, size: 12, color: color("muted") };
  const axis = (title) => ({ title: title ? { text: title, standoff: 8, font } : undefined, fixedrange: true, automargin: true, zeroline: false });
  const hoverlabel = { bgcolor: color("surface"), bordercolor: color("edge"), font: { ...font, color: color("ink") }, namelength: 40 };
  const upright = { xref: "x", yref: "paper" };
  return {
    font, hoverlabel,
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 8, r: 14, t: (chart.marks.length ? 20 : 6) + (chart.series.length > 1 ? 28 : 0), b: 8, pad: 4 },
    xaxis: { ...axis(chart.x_title), ...xAxis(chart, holder.clientWidth), showgrid: false, tickangle: 0, spikecolor: color("edge"), spikethickness: 1, spikedash: "solid" },
    yaxis: { ...axis(chart.y_title), ...yAxis(chart), gridcolor: color("line") },
    showlegend: chart.series.length > 1,
    legend: { orientation: "h", x: 0, xref: "container", y: 1, yref: "container", yanchor: "top", traceorder: "normal", font: { color: color("soft") } },
    hovermode: chart.x_axis === "percent" ? "closest" : "x unified",
    dragmode: false,
    barmode: chart.stacked ? "relative" : "group", bargap: 0.28, barcornerradius: 3,
    shapes: chart.marks.map(({ x }) => ({ ...upright, type: "line", x0: x, x1: x, y0: 0, y1: 1, line: { color: color("muted"), width: 1, dash: "2px,3px" } })),
    annotations: chart.marks.map(({ x, label, detail }) => ({
      ...upright, x, y: 1, yanchor: "bottom", showarrow: false, hoverlabel,
      text: asText(label), hovertext: asText(detail) || undefined,
      font: { size: 10.5, color: color("soft") }, bgcolor: color("line"), borderpad: 2,
    })),
  };
}

export async function drawChart(holder, chart) {
  const Plotly = await loadPlotly(holder.dataset.plotlyStyles.split(" "));
  const draw = () => {
    const traces = chart.series.flatMap((series, index) => tracesOf(series, index, holder.dataset.today));
    return Plotly.react(holder, traces, layoutOf(chart, holder), { displayModeBar: false, responsive: true, showTips: false });
  };
  await draw();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  // Plotly follows a resize by itself, but the number of ticks was chosen for the old width.
  let width = holder.clientWidth;
  addEventListener("resize", () => {
    if (holder.clientWidth === width) return;
    width = holder.clientWidth;
    draw();
  });
  holder.on("plotly_click", ({ points }) => {
    const link = points.find((point) => point.customdata)?.customdata;
    if (link) location.assign(link);
  });
  holder.dataset.drawn = "";
}
