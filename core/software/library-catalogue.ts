/** A script library, under the name that retire.js's list of flaws has for it. */
export interface Library {
  name: string;
  /** What its own file is called, without a version or an ending such as `.min.js`. */
  file: RegExp;
  /** What a CDN or a package manager calls its folder. */
  folders: string[];
  /** The series that it has had. Only with these can a `?ver=` be told from a number of the site's. */
  series?: RegExp;
  /** A line of its opening comment. The first group is the version. */
  banner?: RegExp;
}

const VERSION = String.raw`(\d{1,3}\.\d{1,3}(?:\.\d{1,3})?(?:-(?:alpha|beta|rc)[.\d]{0,4})?)`;

/** In `banner`, § stands for the version. */
function library(
  name: string,
  file: string,
  folders: string,
  { series, banner }: { series?: string; banner?: string } = {},
): Library {
  // At the start of a line, so that "requires jQuery v1.7" is not taken for jQuery.
  const line = String.raw`^[ \t/*!]{0,12}(?:@license )?(?:${banner?.replace('§', VERSION)})`;
  return {
    name,
    file: new RegExp(`^(?:${file})$`),
    folders: folders.split(' '),
    ...(series && { series: new RegExp(String.raw`^(?:${series})(?:\.|-|$)`) }),
    ...(banner && { banner: new RegExp(line, 'gm') }),
  };
}

const raw = String.raw;
const JQUERY_UI = raw`1\.([7-9]|1[0-4])`;
const REACT = raw`0\.1[34]|1[5-9]\.\d+`;
const widget = (name: string, title: string): Library =>
  library(`jquery-ui-${name}`, raw`jquery\.ui\.${name}`, 'jquery-ui jqueryui ui', {
    series: JQUERY_UI,
    banner: `jQuery UI ${title} §`,
  });

export const LIBRARIES: readonly Library[] = [
  library('jquery', 'jquery', 'jquery', {
    series: raw`1\.([2-9]|1[0-2])|2\.[0-2]|3\.[0-7]|4\.\d`,
    banner: raw`jQuery (?:JavaScript Library )?v§(?= \|| jquery\.com| -[a-z]|\r?$)`,
  }),
  library('jquery-migrate', 'jquery[.-]migrate', 'jquery-migrate', {
    series: raw`1\.[1-4]|3\.[0-6]|4\.\d`,
    banner: 'jQuery Migrate (?:- )?v§',
  }),
  library(
    'jquery-ui',
    raw`jquery[.-]?ui|jquery\.ui\.core`,
    'jquery-ui jqueryui jquery-ui-dist ui',
    {
      series: JQUERY_UI,
      banner: raw`jQuery UI (?:- v|Core )?§(?= - |\r?$)`,
    },
  ),
  widget('dialog', 'Dialog'),
  widget('tooltip', 'Tooltip'),
  widget('autocomplete', 'Autocomplete'),
  library(
    'jquery-validation',
    raw`jquery\.validate`,
    'jquery-validation jquery-validate jquery.validate',
    {
      series: raw`1\.([7-9]|1\d|2[0-2])`,
      banner: 'jQuery Validation Plugin (?:- )?v?§',
    },
  ),
  library('jquery-mobile', raw`jquery\.mobile`, 'jquery-mobile jquerymobile mobile', {
    banner: 'jQuery Mobile v?§',
  }),
  library('jquery.prettyPhoto', raw`jquery\.prettyphoto`, 'prettyphoto', { series: raw`3\.1` }),
  library(
    'jquery.datatables',
    raw`(jquery\.)?datatables`,
    'datatables datatables.net cdn.datatables.net',
    {
      series: raw`1\.(9|1[0-3])|2\.[0-3]`,
      banner: raw`DataTables §\r?$`,
    },
  ),
  library('jquery.terminal', raw`jquery\.terminal`, 'jquery.terminal'),
  library('jPlayer', raw`jquery\.jplayer`, 'jplayer', { banner: 'jPlayer § for jQuery' }),
  library('blueimp-file-upload', raw`jquery\.fileupload`, 'blueimp-file-upload'),
  library('bootstrap', 'bootstrap', 'bootstrap twitter-bootstrap', {
    series: raw`2\.[0-3]|3\.[0-4]|4\.[0-6]|5\.[0-3]`,
    banner: raw`Bootstrap v§ \(http`,
  }),
  library('bootstrap-select', 'bootstrap-select', 'bootstrap-select', {
    series: raw`1\.([5-9]|1[0-4])`,
    banner: 'Bootstrap-select v§',
  }),
  library('select2', 'select2', 'select2', { series: raw`3\.[2-5]|4\.[01]`, banner: 'Select2 §' }),
  library('swiper', raw`swiper(-bundle|\.jquery)?`, 'swiper', {
    series: raw`3\.[0-4]|4\.[0-5]|5\.[0-4]|6\.[0-8]|[7-9]\.[0-4]|1[0-2]\.[0-3]`,
    banner: raw`Swiper §\r?$`,
  }),
  library('underscore.js', 'underscore(-umd)?', 'underscore underscore.js underscorejs', {
    series: raw`1\.([3-9]|1[0-3])`,
    banner: raw`Underscore\.js §`,
  }),
  library('lodash', 'lodash', 'lodash lodash.js', {
    series: raw`2\.4|3\.10|4\.1[5-8]`,
    banner: raw`(?:Lo-Dash|lodash) §(?= \(Custom Build\)| <http| lodash\.com)`,
  }),
  library('backbone.js', 'backbone', 'backbone backbone.js backbonejs', {
    series: raw`1\.[1-6]`,
    banner: raw`Backbone\.js §`,
  }),
  library('moment.js', 'moment(-with-locales)?', 'moment moment.js momentjs', {
    series: raw`2\.([89]|[12]\d|30)`,
    banner: raw`moment\.js\r?\n//! version : §`,
  }),
  library('react', 'react', 'react', {
    series: REACT,
    banner: raw`React v§\r?\n \* react\.(?:prod|dev)`,
  }),
  library('react-dom', 'react-dom', 'react-dom react', {
    series: REACT,
    banner: raw`React v§\r?\n \* react-dom\.(?:prod|dev)`,
  }),
  library('vue', 'vue', 'vue', {
    series: raw`2\.[4-7]|3\.[2-6]`,
    banner: raw`(?:Vue\.js|vue) v§\r?$`,
  }),
  library('angularjs', 'angular', 'angular angularjs angular.js', {
    series: raw`1\.[2-8]`,
    banner: 'AngularJS v§',
  }),
  library('alpinejs', 'alpine(js)?', 'alpinejs'),
  library('knockout', 'knockout', 'knockout', { banner: 'Knockout JavaScript library v§' }),
  library('ember', 'ember', 'ember ember.js emberjs'),
  library('dojo', 'dojo', 'dojo'),
  library('YUI', 'yui', 'yui yui.yahooapis.com'),
  library('ExtJS', 'ext-(all|base)', 'extjs ext-core'),
  library('mootools', 'mootools(-core|-yui)?', 'mootools'),
  library('prototypejs', 'prototype', 'prototype', {
    banner: 'Prototype JavaScript framework, version §',
  }),
  library('handlebars', raw`handlebars(\.runtime)?`, 'handlebars handlebars.js', {
    series: raw`4\.[0-7]`,
    banner: raw`handlebars v§\r?$`,
  }),
  library('mustache.js', 'mustache', 'mustache mustache.js'),
  library('axios', 'axios', 'axios', { banner: '[Aa]xios v§' }),
  library('DOMPurify', '(dom)?purify', 'dompurify', { banner: 'DOMPurify §' }),
  library('tinyMCE', 'tinymce', 'tinymce', { banner: 'TinyMCE version §' }),
  library('ckeditor', 'ckeditor', 'ckeditor ckeditor4 cdn.ckeditor.com', { series: raw`4\.\d+` }),
  library('ckeditor5', 'ckeditor5?', 'ckeditor5'),
  library('froala', raw`froala_editor(\.pkgd)?`, 'froala-editor', { banner: 'froala_editor v§' }),
  library('quill', 'quill', 'quill cdn.quilljs.com', { banner: 'Quill Editor v§' }),
  library('plupload', 'plupload', 'plupload', { series: raw`2\.[1-3]` }),
  library('swfobject', 'swfobject', 'swfobject', { series: raw`2\.2`, banner: 'SWFObject v§' }),
  library('easyXDM', 'easyxdm', 'easyxdm'),
  library('flowplayer', 'flowplayer', 'flowplayer releases.flowplayer.org'),
  library('video.js', 'video(js)?', 'video.js video-js vjs.zencdn.net', {
    series: raw`[5-8]\.\d+`,
    banner: raw`Video\.js §`,
  }),
  library('chart.js', 'chart', 'chart.js chartjs', { banner: raw`Chart\.js v§` }),
  library('highcharts', 'highcharts', 'highcharts code.highcharts.com', {
    banner: 'Highcharts JS v§',
  }),
  library('echarts', 'echarts', 'echarts'),
  library('d3', 'd3', 'd3 d3js', { banner: raw`https://d3js\.org/? (?:v|Version )§` }),
  library('c3', 'c3', 'c3', { banner: raw`C3\.js v§` }),
  library('threejs', 'three', 'three three.js'),
  library('mathjax', 'mathjax|(tex|mml)(-mml)?-(chtml|svg)', 'mathjax'),
  library('pdf.js', 'pdf', 'pdf.js pdfjs-dist pdfjs'),
  library('pdfobject', 'pdfobject', 'pdfobject', { banner: 'PDFObject v§' }),
  library('highlightjs', 'highlight', 'highlight.js highlightjs cdn-release', {
    series: raw`([7-9]|1[01])\.\d+`,
    banner: raw`[Hh]ighlight\.js v§`,
  }),
  library('marked', 'marked', 'marked', { banner: 'marked v§' }),
  library('markdown-it', 'markdown-it', 'markdown-it', { banner: 'markdown-it §' }),
  library('jszip', 'jszip', 'jszip', { banner: 'JSZip v§' }),
  library('ua-parser-js', 'ua-parser', 'ua-parser-js uaparser.js', {
    banner: raw`UAParser\.js v§`,
  }),
  library('AlaSQL', 'alasql', 'alasql', { banner: 'AlaSQL v§' }),
  library('protobufjs', 'protobuf', 'protobufjs', { banner: raw`protobuf\.js v§` }),
];
