// Helps the forms for ranks and badges, which also work without it.
(() => {
  'use strict';

  const { media } = /** @type {{media(options: object): TallyMediaFrame}} */ (/** @type {unknown} */ (wp));

  for (const field of document.querySelectorAll('.wptally-image-field')) {
    const address = /** @type {HTMLInputElement} */ (field.querySelector('input'));
    const button = /** @type {HTMLButtonElement} */ (field.querySelector('button'));
    const showPicture = () => {
      const src = address.value.trim();
      const picture = /^https?:\/\//i.test(src) ? Object.assign(new Image(), { src, alt: '' }) : '';
      field.querySelector('.wptally-picture')?.replaceChildren(picture);
    };
    address.addEventListener('change', showPicture);
    button.addEventListener('click', () => {
      const frame = media({ title: button.textContent, library: { type: 'image' } });
      frame.on('select', () => {
        const { url, sizes } = frame.state().get('selection').first().toJSON();
        // Not the thumbnail, which is cropped.
        address.value = new URL(sizes?.medium?.url ?? url, location.href).href;
        showPicture();
      });
      frame.open();
    });
  }

  const metric = /** @type {HTMLSelectElement | null} */ (document.getElementById('wptally-metric'));
  if (!metric) return;
  const showWhatApplies = () => {
    document.getElementById('wptally-at_least')?.closest('tr')?.toggleAttribute('hidden', !metric.value);
    document
      .getElementById('wptally-type')
      ?.closest('tr')
      ?.toggleAttribute('hidden', metric.value !== 'earned');
  };
  metric.addEventListener('change', showWhatApplies);
  showWhatApplies();
})();
